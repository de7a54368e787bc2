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
constexpr int tileColumns = 32;
constexpr int tileRows = 320;
constexpr int maxInFlight = 10; // Packets, of four registers each.

// One row for the voxel after a ray, one for the fraction of a row at which the first ray starts, two for rounding.
constexpr int spareRows = 4;

// The extra column spreads a column of the tile over all banks.
using Tile = float[tileRows][tileColumns + 1];

/// The neighbouring rays of one block, and the rows that they cross within a tile.
struct Bundle {
    int columnCount;
    int rowCount;
};

Bundle widestBundle(const ParallelRays& rays) {
    const double drift = (tileColumns - 1) * std::abs(rays.perStep);
    const double gaps =
        std::min(std::floor((tileRows - spareRows - drift) / std::abs(rays.perColumn)), blockSize - 1.0);
    return {static_cast<int>(gaps) + 1, static_cast<int>(gaps * std::abs(rays.perColumn) + drift) + spareRows};
}

/// Stores the first `voxelCount` voxels, and missing ones for the rest.
template <typename Voxel>
__device__ void storePacket(float* cells, const VectorLoad<Voxel>& packet, int voxelCount,
                            const SampleTransform<Voxel>& map) {
    constexpr int width = voxelsPerPacket<Voxel>;
    if (voxelCount > 0) {
#pragma unroll
        for (int k = 0; k < width; ++k) {
            cells[k] = static_cast<float>(map(packet[k]));
        }
    }
    if (voxelCount < width) {
#pragma unroll
        for (int k = 0; k < width; ++k) {
            if (k >= voxelCount) {
                cells[k] = static_cast<float>(map.missing);
            }
        }
    }
}

/// Fills `rowCount` rows of the tile with mapped values, and with missing ones outside the slice.
template <typename Voxel>
__device__ void loadTile(Tile& tile, const Voxel* slice, const SliceStack& stack, const SampleTransform<Voxel>& map,
                         int firstColumn, int firstRow, int rowCount) {
    constexpr int width = voxelsPerPacket<Voxel>;
    constexpr int packetsPerRow = tileColumns / width;
    constexpr int rowsPerPass = blockSize / packetsPerRow;
    constexpr int inFlight = std::min<int>(ceilDivide(tileRows, rowsPerPass), maxInFlight);
    const int column = static_cast<int>(threadIdx.x % packetsPerRow) * width;
    const int columnsLeft = static_cast<int>(stack.nu) - firstColumn - column;
    const int rowsAbove = max(-firstRow, 0);
    const unsigned rowsInSlice =
        columnsLeft > 0 ? max(min(rowCount, static_cast<int>(stack.nv) - firstRow) - rowsAbove, 0) : 0;
    const auto isInSlice = [&](int row) { return static_cast<unsigned>(row - rowsAbove) < rowsInSlice; };

    int top = static_cast<int>(threadIdx.x / packetsPerRow);
    const Voxel* next = slice + (firstRow + top) * stack.vStride + firstColumn + column;
#pragma unroll 1
    for (; top < rowCount; top += inFlight * rowsPerPass) {
        VectorLoad<Voxel> packets[inFlight];
#pragma unroll
        for (int i = 0; i < inFlight; ++i, next = heldInRegisters(next + rowsPerPass * stack.vStride)) {
            if (isInSlice(top + i * rowsPerPass)) {
                packets[i] = VectorLoad<Voxel>::load(next);
            }
        }
#pragma unroll
        for (int i = 0; i < inFlight; ++i) {
            if (const int row = top + i * rowsPerPass; row < rowCount) {
                storePacket(&tile[row][column], packets[i], isInSlice(row) ? columnsLeft : 0, map);
            }
        }
    }
}

template <Reducer R, bool limited>
__device__ R crossTile(const Tile& tile, RayCursor cursor, StepRange keptColumns) {
    R run;
#pragma unroll(limited ? 8 : tileColumns)
    for (int column = 0; column < tileColumns; ++column, cursor.advance()) {
        const float before = tile[cursor.index()][column];
        const float after = tile[cursor.index() + 1][column];
        const float sample = interpolate<R>(before, after, cursor.fraction());
        run.add(countsStep<limited>(keptColumns, column) ? sample : noSample<R>);
    }
    return run;
}

template <typename Voxel, Reducer R, bool limited>
__global__ void __launch_bounds__(blockSize, blocksFor64Registers(blockSize))
    tiledView(SliceStack stack, SampleTransform<Voxel> map, ParallelRays rays, RayLimits limits, Bundle bundle,
              std::int64_t columnCount, float* result) {
    __shared__ Tile tile;
    unsigned slice = blockIdx.x;
    const std::int64_t firstBin =
        std::int64_t{takeCoordinate(slice, ceilDivide(columnCount, bundle.columnCount))} * bundle.columnCount;
    const std::int64_t lastBin = min(firstBin + bundle.columnCount, columnCount) - 1;
    const std::int64_t bin = firstBin + threadIdx.x;
    const Voxel* voxels = reinterpret_cast<const Voxel*>(stack.bytes) + slice * stack.sliceStride;

    const double lowestBin = rays.perColumn > 0 ? firstBin : lastBin;
    const int lowestColumn = rays.perStep > 0 ? 0 : tileColumns - 1;
    const auto steps = StepRange::of(limits.steps(firstBin, lastBin));
    const auto kept = StepRange::of(limits.steps(bin));
    R total;
    for (int step = steps.begin / tileColumns * tileColumns; step < steps.end; step += tileColumns) {
        const int firstRow = __double2int_rd(rays.across(lowestBin, step + lowestColumn) - 0.5);
        loadTile(tile, voxels, stack, map, step, firstRow, bundle.rowCount);
        __syncthreads();
        if (bin <= lastBin) {
            const RayCursor cursor(rays.across(bin, step) - firstRow, rays.perStep);
            total.merge(crossTile<typename R::Run, limited>(tile, cursor, kept.countedFrom(step)));
        }
        __syncthreads();
    }
    if (bin <= lastBin) {
        result[slice * columnCount + bin] = static_cast<float>(total.result(rays.weight));
    }
}

} // namespace

bool suitsParallelTiled(const ViewJob& job) {
    // Rays further apart skip most of a tile's rows.
    constexpr double maxRowsPerBin = 8;
    return !job.rays.stepsThroughRows && job.slices.uStride == 1 && std::abs(job.rays.perColumn) <= maxRowsPerBin;
}

void launchParallelTiled(const ViewJob& job, cudaStream_t stream) {
    const Bundle bundle = widestBundle(job.rays);
    const Grid grid{job.slices.sliceCount * ceilDivide(job.columnCount, bundle.columnCount), blockSize, stream};
    visitViewKernel(job, [&]<typename Voxel, Reducer R, bool limited>() {
        launch(tiledView<Voxel, R, limited>, grid, job.slices, SampleTransform<Voxel>(job.rule), job.rays, job.limits,
               bundle, job.columnCount, job.result);
    });
}

} // namespace raysum::gpu
