// A block owns a tile of one slice, and a thread 16 of its pixels, which it sums in registers in the order of the
// views. The detector columns that the tile falls on pass through shared memory, each with its slope. Instruction issue
// and shared memory bound the speed: a sample is one 8-byte load among eight instructions.

#include "gpu/kernels/backprojection/Windows.cuh"

#include <cmath>

namespace raysum::gpu {
namespace {

constexpr int tileSide = 64;
constexpr int warpCount = 8;
constexpr int blockSize = warpCount * lanesPerWarp;
constexpr int pixelsPerLine = tileSide / lanesPerWarp;
constexpr int linesPerThread = tileSide / warpCount;

constexpr int stagedColumnCount = 4096;
constexpr int mostStagedViews = 64;

// Across a wider window a float would no longer hold a position to 10^-5 of a column.
constexpr int widestWindow = 256;

using Tile = VoxelBlock<tileSide, 1>;
using Sums = float[linesPerThread][pixelsPerLine][1];

/// Value and slope, with 0 beyond the detector.
__device__ float2 segmentAt(const float* line, std::int64_t column, std::int64_t columnCount) {
    const float left = column >= 0 && column < columnCount ? __ldg(line + column) : 0;
    const float right = column >= -1 && column + 1 < columnCount ? __ldg(line + column + 1) : 0;
    return {left, right - left};
}

__device__ void addView(const float2* segments, ParallelWindow window, float firstPixel, float firstLine, Sums& sums) {
    const float first = fmaf(firstLine, window.perV, fmaf(firstPixel, window.perU, window.origin));
#pragma unroll
    for (int across = 0; across < pixelsPerLine; ++across) {
        const float top = fmaf(static_cast<float>(across * lanesPerWarp), window.perU, first);
#pragma unroll
        for (int line = 0; line < linesPerThread; ++line) {
            const Split position = Split::of(fmaf(static_cast<float>(line), window.perV, top));
            const float2 segment = segments[position.whole()];
            sums[line][across][0] += fmaf(position.fraction, segment.y, segment.x);
        }
    }
}

__global__ void __launch_bounds__(blockSize, blocksFor64Registers(blockSize))
    backProjectSlices(BackProjectionJob job, int windowSize) {
    __shared__ float2 segments[stagedColumnCount];
    __shared__ ParallelWindow windows[mostStagedViews];

    const Tile tile(job);
    const float* sinogram = job.values + (tile.slice - job.rows.begin) * job.rowStride;
    const int thread = static_cast<int>(threadIdx.x);
    const int lane = thread % lanesPerWarp;
    const int warp = thread / lanesPerWarp;
    const int viewsAtOnce = min(mostStagedViews, stagedColumnCount / windowSize) / warpCount * warpCount;

    Sums sums{};
    for (std::int64_t firstView = 0; firstView < job.viewCount; firstView += viewsAtOnce) {
        const int viewCount = static_cast<int>(min(std::int64_t{viewsAtOnce}, job.viewCount - firstView));
        if (thread < viewCount) {
            windows[thread] = parallelWindow(job.maps[firstView + thread], tile.u, tile.v, tileSide, job.columnCount);
        }
        __syncthreads();
        for (int view = warp; view < viewCount; view += warpCount) {
            const float* line = sinogram + (firstView + view) * job.columnCount;
            for (int place = lane; place < windowSize; place += lanesPerWarp) {
                segments[view * windowSize + place] =
                    segmentAt(line, windows[view].firstColumn + place, job.columnCount);
            }
        }
        __syncthreads();
        for (int view = 0; view < viewCount; ++view) {
            const int firstPlace = view * windowSize;
            addView(segments + firstPlace, windows[view], static_cast<float>(lane),
                    static_cast<float>(warp * linesPerThread), sums);
        }
        __syncthreads();
    }

#pragma unroll
    for (int line = 0; line < linesPerThread; ++line) {
#pragma unroll
        for (int across = 0; across < pixelsPerLine; ++across) {
            tile.add(job, across * lanesPerWarp + lane, warp * linesPerThread + line, sums[line][across]);
        }
    }
}

} // namespace

bool launchParallelSlices(const BackProjectionJob& job, double columnsPerPixel, cudaStream_t stream) {
    const double windowSize = std::ceil((tileSide - 1) * columnsPerPixel) + 3;
    if (windowSize > widestWindow) {
        return false;
    }
    launch(backProjectSlices, {Tile::countOf(job), blockSize, stream}, job, static_cast<int>(windowSize));
    return true;
}

} // namespace raysum::gpu
