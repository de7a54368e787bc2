// For rays that step along x, whose neighbours lie a whole row apart in memory. A block loads the tile that its rays
// cross in the next 32 steps, row by row, and then one thread follows one ray through it in shared memory.
// Bandwidth bounds the speed: the volume is read once, and the rows where blocks meet twice.

#include "gpu/kernels/View.h"

#include "core/projection/ValueMap.h"
#include "gpu/kernels/Packet.cuh"
#include "gpu/kernels/RayCursor.cuh"
#include "gpu/kernels/Reducers.cuh"

#include <algorithm>

namespace raysum::gpu {
namespace {

#ifndef TV_BLOCKS
#define TV_BLOCKS 4
#endif
#ifndef TV_COLUMNS
#define TV_COLUMNS 32
#endif
#ifndef TV_ROWS
#define TV_ROWS 320
#endif
constexpr int blockSize = 256;
constexpr int tileColumns = TV_COLUMNS;
constexpr int tileRows = TV_ROWS;

// One row for the voxel after a ray, one for the fraction of a row at which the first ray starts, two for rounding.
constexpr int spareRows = 4;

// The extra column spreads a column of the tile over all banks.
using Tile = float[tileRows][tileColumns + 1];

/// The neighbouring rays of one block, and the rows that they cross within a tile.
struct Bundle {
    int binCount;
    int rowCount;
};

Bundle widestBundle(const ParallelRays& rays) {
    const double drift = (tileColumns - 1) * std::abs(rays.perStep);
    const double gaps = std::min(std::floor((tileRows - spareRows - drift) / std::abs(rays.perBin)), blockSize - 1.0);
    return {static_cast<int>(gaps) + 1, static_cast<int>(gaps * std::abs(rays.perBin) + drift) + spareRows};
}

/// Fills `rowCount` rows of the tile with mapped values, and with 0 outside the slice.
template <typename Voxel>
__device__ void loadTile(Tile& tile, const Voxel* slice, const SliceStack& stack, const SampleMap<Voxel>& map,
                         int firstColumn, int firstRow, int rowCount) {
    constexpr int width = voxelsPerPacket<Voxel>;
    constexpr int packetsPerRow = tileColumns / width;
    constexpr int rowsPerPass = blockSize / packetsPerRow;
    constexpr int inFlight = std::min<int>(ceilDivide(tileRows, rowsPerPass), 10);
    const int column = static_cast<int>(threadIdx.x % packetsPerRow) * width;
    const int columnsLeft = static_cast<int>(stack.nu) - firstColumn - column;

#pragma unroll 1
    for (int top = static_cast<int>(threadIdx.x / packetsPerRow); top < rowCount; top += inFlight * rowsPerPass) {
        const auto isInSlice = [&](int row) {
            return row < rowCount && columnsLeft > 0 &&
                   static_cast<unsigned>(firstRow + row) < static_cast<unsigned>(stack.nv);
        };
        Packet<Voxel> packets[inFlight];
#pragma unroll
        for (int i = 0; i < inFlight; ++i) {
            if (const int row = top + i * rowsPerPass; isInSlice(row)) {
                packets[i] = Packet<Voxel>::load(slice + (firstRow + row) * stack.vStride + firstColumn + column);
            }
        }
#pragma unroll
        for (int i = 0; i < inFlight; ++i) {
            if (const int row = top + i * rowsPerPass; row < rowCount) {
                const int voxelCount = isInSlice(row) ? columnsLeft : 0;
#pragma unroll
                for (int k = 0; k < width; ++k) {
                    tile[row][column + k] = k < voxelCount ? static_cast<float>(map(packets[i][k])) : 0;
                }
            }
        }
    }
}

template <Reducer R>
__device__ R crossTile(const Tile& tile, RayCursor cursor) {
    R run;
#pragma unroll 8
    for (int column = 0; column < tileColumns; ++column, cursor.advance()) {
        const float before = tile[cursor.index()][column];
        const float after = tile[cursor.index() + 1][column];
        run.add(fmaf(cursor.fraction(), after - before, before));
    }
    return run;
}

template <template <typename> typename R, typename Voxel>
__global__ void __launch_bounds__(blockSize, TV_BLOCKS)
    tiledView(SliceStack stack, SampleMap<Voxel> map, ParallelRays rays, Bundle bundle, std::int64_t binCount,
              float* result) {
    __shared__ Tile tile;
    unsigned slice = blockIdx.x;
    const std::int64_t firstBin =
        std::int64_t{takeCoordinate(slice, ceilDivide(binCount, bundle.binCount))} * bundle.binCount;
    const std::int64_t lastBin = min(firstBin + bundle.binCount, binCount) - 1;
    const std::int64_t bin = firstBin + threadIdx.x;
    const Voxel* voxels = reinterpret_cast<const Voxel*>(stack.bytes) + slice * stack.sliceStride;

    const double lowestBin = rays.perBin > 0 ? firstBin : lastBin;
    const int lowestColumn = rays.perStep > 0 ? 0 : tileColumns - 1;
    const StepRange steps = stepsInSlice(rays, firstBin, lastBin);
    R<double> total;
    for (int step = steps.begin / tileColumns * tileColumns; step < steps.end; step += tileColumns) {
        const int firstRow = __double2int_rd(rays.across(lowestBin, step + lowestColumn) - 0.5);
        loadTile(tile, voxels, stack, map, step, firstRow, bundle.rowCount);
        __syncthreads();
        if (bin <= lastBin) {
            total.merge(crossTile<R<float>>(tile, RayCursor(rays.across(bin, step) - firstRow, rays.perStep)));
        }
        __syncthreads();
    }
    if (bin <= lastBin) {
        result[slice * binCount + bin] = static_cast<float>(total.result(rays.weight));
    }
}

} // namespace

bool suitsTiledView(const ViewJob& job) {
    // Rays further apart skip most of a tile's rows.
    constexpr double maxRowsPerBin = 8;
    return !job.rays.stepsThroughRows && job.slices.uStride == 1 && std::abs(job.rays.perBin) <= maxRowsPerBin;
}

void launchTiledView(const ViewJob& job, cudaStream_t stream) {
    const Bundle bundle = widestBundle(job.rays);
    const Grid grid{job.slices.sliceCount * ceilDivide(job.binCount, bundle.binCount), blockSize, stream};
    visitVoxelType(job.slices.type, [&]<typename Voxel>(Voxel) {
        const SampleMap<Voxel> map(job.rescale, job.reduction.background);
        launch(tiledView<Sum, Voxel>, grid, job.slices, map, job.rays, bundle, job.binCount, job.result);
    });
}

} // namespace raysum::gpu
