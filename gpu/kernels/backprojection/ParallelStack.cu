// A thread owns 2 × 2 pixels in 16 slices. Those pixels fall among four neighbouring columns, which it loads once from
// shared memory, four slices at a time, and weights for each pixel. That halves the loads of linear interpolation, so
// instruction issue bounds the speed: a sample is four multiply-adds.

#include "gpu/kernels/backprojection/Windows.cuh"

#include <cmath>

namespace raysum::gpu {
namespace {

constexpr int tileSide = 32;
constexpr int tileDepth = 16;
constexpr int warpCount = 8;
constexpr int blockSize = warpCount * lanesPerWarp;
constexpr int quadCount = tileDepth / 4;
constexpr int pixelsPerThread = 4;
constexpr int columnsPerThread = 4;
constexpr int widestWindow = 64;

using Tile = VoxelBlock<tileSide, tileDepth>;
using Staged = float4[quadCount][widestWindow];
using Sums = float[pixelsPerThread][tileDepth];

/// By one warp, with 0 beyond the detector and the job's rows.
__device__ void stageView(const BackProjectionJob& job, const Tile& tile, std::int64_t view, int firstColumn,
                          int windowSize, Staged& staged) {
    const auto firstLevel = static_cast<int>(job.rows.begin - tile.slice);
    const auto rowCount = static_cast<unsigned>(job.rows.count());
    for (int place = static_cast<int>(threadIdx.x) % lanesPerWarp; place < windowSize; place += lanesPerWarp) {
        const int column = firstColumn + place;
        const bool isInside = column >= 0 && column < job.columnCount;
        std::int64_t index = view * job.columnCount + column - firstLevel * job.rowStride;
        float values[tileDepth];
#pragma unroll
        for (int level = 0; level < tileDepth; ++level, index += job.rowStride) {
            values[level] =
                isInside && static_cast<unsigned>(level - firstLevel) < rowCount ? __ldg(job.values + index) : 0;
        }
#pragma unroll
        for (int level = 0; level < tileDepth; level += 4) {
            staged[level / 4][place] = {values[level], values[level + 1], values[level + 2], values[level + 3]};
        }
    }
}

__device__ void addView(const Staged& staged, ParallelWindow window, float u, float v, Sums& sums) {
    const float belowCorner = fminf(window.perU, 0) + fminf(window.perV, 0);
    const Split lowest = Split::of(fmaf(v, window.perV, fmaf(u, window.perU, window.origin)) + belowCorner);
    const float corner = lowest.fraction - belowCorner;
    const float positions[]{corner, corner + window.perU, corner + window.perV, corner + window.perU + window.perV};
#pragma unroll
    for (int column = 0; column < columnsPerThread; ++column) {
        float weights[pixelsPerThread];
#pragma unroll
        for (int pixel = 0; pixel < pixelsPerThread; ++pixel) {
            weights[pixel] = __saturatef(1 - fabsf(positions[pixel] - static_cast<float>(column)));
        }
#pragma unroll
        for (int level = 0; level < tileDepth; level += 4) {
            const float4 values = staged[level / 4][lowest.whole() + column];
#pragma unroll
            for (int pixel = 0; pixel < pixelsPerThread; ++pixel) {
                sums[pixel][level] = fmaf(weights[pixel], values.x, sums[pixel][level]);
                sums[pixel][level + 1] = fmaf(weights[pixel], values.y, sums[pixel][level + 1]);
                sums[pixel][level + 2] = fmaf(weights[pixel], values.z, sums[pixel][level + 2]);
                sums[pixel][level + 3] = fmaf(weights[pixel], values.w, sums[pixel][level + 3]);
            }
        }
    }
}

__global__ void __launch_bounds__(blockSize, 2) backProjectStack(BackProjectionJob job, int windowSize) {
    __shared__ Staged staged[warpCount];
    __shared__ ParallelWindow windows[blockSize];

    const Tile tile(job);
    const int thread = static_cast<int>(threadIdx.x);
    const int warp = thread / lanesPerWarp;
    // Eight lanes load together. As a patch of 4 × 2 they stay within eight columns, and so in different banks.
    const int across = 2 * (thread % 4 + thread / 8 % 4 * 4);
    const int down = 2 * (thread / 4 % 2 + 2 * warp);

    Sums sums{};
    for (std::int64_t firstView = 0; firstView < job.viewCount; firstView += warpCount) {
        const auto firstWindow = static_cast<int>(firstView % blockSize);
        if (firstWindow == 0) {
            if (firstView + thread < job.viewCount) {
                windows[thread] =
                    parallelWindow(job.maps[firstView + thread], tile.u, tile.v, tileSide, job.columnCount);
            }
            __syncthreads();
        }
        const int viewCount = static_cast<int>(min(std::int64_t{warpCount}, job.viewCount - firstView));
        if (warp < viewCount) {
            stageView(job, tile, firstView + warp, windows[firstWindow + warp].firstColumn, windowSize, staged[warp]);
        }
        __syncthreads();
#pragma unroll 1
        for (int view = 0; view < viewCount; ++view) {
            addView(staged[view], windows[firstWindow + view], static_cast<float>(across), static_cast<float>(down),
                    sums);
        }
        __syncthreads();
    }

#pragma unroll
    for (int pixel = 0; pixel < pixelsPerThread; ++pixel) {
        tile.add(job, across + pixel % 2, down + pixel / 2, sums[pixel]);
    }
}

} // namespace

bool launchParallelStack(const BackProjectionJob& job, double columnsPerPixel, cudaStream_t stream) {
    // This also keeps a thread's pixels less than two columns apart.
    const double windowSize = std::ceil((tileSide - 2) * columnsPerPixel + 0.01) + 1 + columnsPerThread;
    if (windowSize > widestWindow) {
        return false;
    }
    launch(backProjectStack, {Tile::countOf(job), blockSize, stream}, job, static_cast<int>(windowSize));
    return true;
}

} // namespace raysum::gpu
