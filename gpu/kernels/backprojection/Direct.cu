// A thread owns one pixel in a few slices, and reads each view straight from memory. The L1 cache bounds the speed: a
// sample is two loads, or for a cone four.

#include "gpu/kernels/backprojection/Windows.cuh"

namespace raysum::gpu {
namespace {

constexpr int tileSide = 16;
constexpr int blockSize = tileSide * tileSide;

template <bool isCone, int depth>
__device__ void addView(const BackProjectionJob& job, std::int64_t view, const PerspectiveWindow& window, float u,
                        float v, std::int64_t firstSlice, float (&sums)[depth]) {
    constexpr float farOutside = 0x1p29F;
    const float magnification = window.magnificationAt(u, v);
    const float position = fminf(fmaxf(window.columnAt(u, v, magnification), -farOutside), farOutside);
    const std::int64_t column = window.firstColumn + __float2int_rd(position);
    if (column < -1 || column >= job.columnCount) {
        return;
    }
    const float rightWeight = magnification * magnification * (position - floorf(position));
    const float leftWeight = magnification * magnification - rightWeight;
    const auto inRow = [&](std::int64_t row) {
        if (row < job.rows.begin || row >= job.rows.end) {
            return 0.0F;
        }
        const std::int64_t index = (row - job.rows.begin) * job.rowStride + view * job.columnCount + column;
        return leftWeight * (column >= 0 ? __ldg(job.values + index) : 0) +
               rightWeight * (column + 1 < job.columnCount ? __ldg(job.values + index + 1) : 0);
    };
#pragma unroll
    for (int level = 0; level < depth; ++level) {
        if constexpr (isCone) {
            const float row =
                fmaf(static_cast<float>(firstSlice + level) - job.sourceSlice, magnification, job.middleRow);
            const std::int64_t upper = __float2int_rd(row);
            const float value = inRow(upper);
            sums[level] += fmaf(row - floorf(row), inRow(upper + 1) - value, value);
        } else {
            sums[level] += inRow(firstSlice + level);
        }
    }
}

template <bool isCone, int depth>
__global__ void __launch_bounds__(blockSize) backProjectDirectly(BackProjectionJob job) {
    __shared__ PerspectiveWindow windows[blockSize];

    const VoxelBlock<tileSide, depth> tile(job);
    const int thread = static_cast<int>(threadIdx.x);
    const int across = thread % tileSide;
    const int down = thread / tileSide;
    const bool hasPixel = tile.u + across < job.nu && tile.v + down < job.nv;

    float sums[depth]{};
    for (std::int64_t firstView = 0; firstView < job.viewCount; firstView += blockSize) {
        const int viewCount = static_cast<int>(min(std::int64_t{blockSize}, job.viewCount - firstView));
        if (thread < viewCount) {
            windows[thread] = perspectiveWindow(job.maps[firstView + thread], tile.u, tile.v, job.columnCount);
        }
        __syncthreads();
        for (int view = 0; hasPixel && view < viewCount; ++view) {
            addView<isCone>(job, firstView + view, windows[view], static_cast<float>(across), static_cast<float>(down),
                            tile.slice, sums);
        }
        __syncthreads();
    }
    tile.add(job, across, down, sums);
}

template <int depth>
void launchAtDepth(const BackProjectionJob& job, bool isCone, cudaStream_t stream) {
    launch(isCone ? backProjectDirectly<true, depth> : backProjectDirectly<false, depth>,
           {VoxelBlock<tileSide, depth>::countOf(job), blockSize, stream}, job);
}

} // namespace

void launchDirectBackProjection(const BackProjectionJob& job, bool isCone, bool hasFewSlices, cudaStream_t stream) {
    (hasFewSlices ? launchAtDepth<1> : launchAtDepth<8>)(job, isCone, stream);
}

} // namespace raysum::gpu
