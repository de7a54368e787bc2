// For rays that step along x, whose neighbours lie a whole row apart in memory. A block loads the tile that its rays
// cross in the next 32 steps, row by row, and then one thread follows one ray through it in shared memory.
// Bandwidth bounds the speed: the volume is read once, and the rows where blocks meet twice.

#include "gpu/kernels/projection/ParallelBeam.h"

#include "core/projection/ValueTransform.h"
#include "gpu/kernels/Launch.cuh"
#include "gpu/kernels/VectorLoad.cuh"
#include "gpu/kernels/projection/RayCursor.cuh"

#include <algorithm>

namespace raysum::gpu {
namespace {

constexpr int blockSize = 256;
constexpr int tileSteps = 32;
constexpr int tileRows = 320;
constexpr int maxInFlight = 10; // Vector loads, of four registers each.

// One row for the voxel after a ray, one for the fraction of a row at which the first ray starts, two for rounding.
constexpr int spareRows = 4;

// The padding spreads the voxels of one step over all banks.
using Tile = float[tileRows][tileSteps + 1];

/// The neighbouring rays of one block, and the rows that they cross within a tile.
struct RayGroup {
    int columnCount;
    int rowCount;
};

RayGroup widestGroup(const ParallelRays& rays) {
    const double drift = (tileSteps - 1) * std::abs(rays.perStep);
    const double gaps =
        std::min(std::floor((tileRows - spareRows - drift) / std::abs(rays.perColumn)), blockSize - 1.0);
    return {static_cast<int>(gaps) + 1, static_cast<int>(gaps * std::abs(rays.perColumn) + drift) + spareRows};
}

/// Stores the first `voxelCount` voxels, and missing ones for the rest.
template <typename Voxel>
__device__ void storeVector(float* cells, const VectorLoad<Voxel>& vector, int voxelCount,
                            const SampleTransform<Voxel>& transform) {
    constexpr int width = voxelsPerVector<Voxel>;
    if (voxelCount > 0) {
#pragma unroll
        for (int k = 0; k < width; ++k) {
            cells[k] = static_cast<float>(transform(vector[k]));
        }
    }
    if (voxelCount < width) {
#pragma unroll
        for (int k = 0; k < width; ++k) {
            if (k >= voxelCount) {
                cells[k] = static_cast<float>(transform.missing);
            }
        }
    }
}

/// Fills `rowCount` rows of the tile with transformed values, and with missing ones outside the slice.
template <typename Voxel>
__device__ void loadTile(Tile& tile, const Voxel* slice, const SliceStack& stack,
                         const SampleTransform<Voxel>& transform, int firstStep, int firstRow, int rowCount) {
    constexpr int width = voxelsPerVector<Voxel>;
    constexpr int vectorsPerRow = tileSteps / width;
    constexpr int rowsPerPass = blockSize / vectorsPerRow;
    constexpr int inFlight = std::min<int>(ceilDivide(tileRows, rowsPerPass), maxInFlight);
    const int step = static_cast<int>(threadIdx.x % vectorsPerRow) * width;
    const int stepsLeft = static_cast<int>(stack.nu) - firstStep - step;
    const int rowsAbove = max(-firstRow, 0);
    const unsigned rowsInSlice =
        stepsLeft > 0 ? max(min(rowCount, static_cast<int>(stack.nv) - firstRow) - rowsAbove, 0) : 0;
    const auto isInSlice = [&](int row) { return static_cast<unsigned>(row - rowsAbove) < rowsInSlice; };

    int top = static_cast<int>(threadIdx.x / vectorsPerRow);
    const Voxel* next = slice + (firstRow + top) * stack.vStride + firstStep + step;
#pragma unroll 1
    for (; top < rowCount; top += inFlight * rowsPerPass) {
        VectorLoad<Voxel> vectors[inFlight];
#pragma unroll
        for (int i = 0; i < inFlight; ++i, next = heldInRegisters(next + rowsPerPass * stack.vStride)) {
            if (isInSlice(top + i * rowsPerPass)) {
                vectors[i] = VectorLoad<Voxel>::load(next);
            }
        }
#pragma unroll
        for (int i = 0; i < inFlight; ++i) {
            if (const int row = top + i * rowsPerPass; row < rowCount) {
                storeVector(&tile[row][step], vectors[i], isInSlice(row) ? stepsLeft : 0, transform);
            }
        }
    }
}

template <Reducer R, bool limited>
__device__ R crossTile(const Tile& tile, RayCursor cursor, StepRange keptSteps) {
    R run;
#pragma unroll(limited ? 8 : tileSteps)
    for (int step = 0; step < tileSteps; ++step, cursor.advance()) {
        const float before = tile[cursor.index()][step];
        const float after = tile[cursor.index() + 1][step];
        const float sample = interpolate<R>(before, after, cursor.fraction());
        run.add(countsStep<limited>(keptSteps, step) ? sample : noSample<R>);
    }
    return run;
}

template <typename Voxel, Reducer R, bool limited>
__global__ void __launch_bounds__(blockSize, blocksFor64Registers(blockSize))
    parallelTiled(SliceStack stack, SampleTransform<Voxel> transform, ParallelRays rays, RayLimits limits,
                  RayGroup group, std::int64_t columnCount, float* result) {
    __shared__ Tile tile;
    unsigned slice = blockIdx.x;
    const std::int64_t firstColumn =
        std::int64_t{takeCoordinate(slice, ceilDivide(columnCount, group.columnCount))} * group.columnCount;
    const std::int64_t lastColumn = min(firstColumn + group.columnCount, columnCount) - 1;
    const std::int64_t column = firstColumn + threadIdx.x;
    const Voxel* voxels = reinterpret_cast<const Voxel*>(stack.bytes) + slice * stack.sliceStride;

    const double lowestColumn = rays.perColumn > 0 ? firstColumn : lastColumn;
    const int lowestStep = rays.perStep > 0 ? 0 : tileSteps - 1;
    const auto steps = StepRange::of(limits.steps(firstColumn, lastColumn));
    const auto kept = StepRange::of(limits.steps(column));
    R total;
    for (int step = steps.begin / tileSteps * tileSteps; step < steps.end; step += tileSteps) {
        const int firstRow = __double2int_rd(rays.across(lowestColumn, step + lowestStep) - 0.5);
        loadTile(tile, voxels, stack, transform, step, firstRow, group.rowCount);
        __syncthreads();
        if (column <= lastColumn) {
            const RayCursor cursor(rays.across(column, step) - firstRow, rays.perStep);
            total.merge(crossTile<typename R::Run, limited>(tile, cursor, kept.countedFrom(step)));
        }
        __syncthreads();
    }
    if (column <= lastColumn) {
        result[slice * columnCount + column] = static_cast<float>(total.result(rays.weight));
    }
}

} // namespace

bool suitsParallelTiled(const ParallelBeamJob& job) {
    // Rays further apart skip most of a tile's rows.
    constexpr double maxRowsPerColumn = 8;
    return !job.rays.stepsThroughRows && job.slices.uStride == 1 && std::abs(job.rays.perColumn) <= maxRowsPerColumn;
}

void launchParallelTiled(const ParallelBeamJob& job, cudaStream_t stream) {
    const RayGroup group = widestGroup(job.rays);
    const Grid grid{job.slices.sliceCount * ceilDivide(job.columnCount, group.columnCount), blockSize, stream};
    visitParallelKernel(job, [&]<typename Voxel, Reducer R, bool limited>() {
        launch(parallelTiled<Voxel, R, limited>, grid, job.slices, SampleTransform<Voxel>(job.transform), job.rays,
               job.limits, group, job.columnCount, job.result);
    });
}

} // namespace raysum::gpu
