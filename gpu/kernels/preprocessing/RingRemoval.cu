// A block sorts one column. A thread then takes the median of one rank across its neighbours, by counting how many lie
// below each. Shared memory bounds the first kernel, and instruction issue the second.

#include "gpu/kernels/preprocessing/Preprocessing.h"

#include "core/preprocessing/RingRemoval.h"
#include "gpu/kernels/Launch.cuh"

#include <cub/block/block_radix_sort.cuh>

namespace raysum::gpu {
namespace {

constexpr int blockSize = 256;
constexpr int viewsPerThread = RingRemoval::mostViews / blockSize;

__global__ void __launch_bounds__(blockSize) sortColumns(RingRemovalJob job) {
    using Sort = cub::BlockRadixSort<float, blockSize, viewsPerThread, std::uint16_t>;
    __shared__ Sort::TempStorage storage;

    unsigned row = blockIdx.x;
    const unsigned column = takeCoordinate(row, job.columnCount);
    const int thread = static_cast<int>(threadIdx.x);
    float values[viewsPerThread];
    std::uint16_t views[viewsPerThread];
#pragma unroll
    for (int item = 0; item < viewsPerThread; ++item) {
        const int view = thread * viewsPerThread + item;
        views[item] = static_cast<std::uint16_t>(view);
        values[item] =
            view < job.viewCount ? job.values[row * job.rowStride + view * job.columnCount + column] : HUGE_VALF;
    }
    Sort(storage).SortBlockedToStriped(values, views);
#pragma unroll
    for (int item = 0; item < viewsPerThread; ++item) {
        if (const int rank = item * blockSize + thread; rank < job.viewCount) {
            job.sorted[std::int64_t{blockIdx.x} * job.viewCount + rank] = values[item];
            job.views[std::int64_t{blockIdx.x} * job.viewCount + rank] = views[item];
        }
    }
}

__global__ void __launch_bounds__(blockSize) filterRanks(RingRemovalJob job) {
    unsigned row = blockIdx.x;
    const unsigned column = takeCoordinate(row, job.columnCount);
    const int half = job.medianWidth / 2;
    for (int rank = static_cast<int>(threadIdx.x); rank < job.viewCount; rank += blockSize) {
        float window[RingRemoval::widestMedian];
#pragma unroll
        for (int place = 0; place < RingRemoval::widestMedian; ++place) {
            const std::int64_t other = RingRemoval::mirrored(std::int64_t{column} + place - half, job.columnCount);
            window[place] = place < job.medianWidth ? job.sorted[(row * job.columnCount + other) * job.viewCount + rank]
                                                    : HUGE_VALF;
        }
        // The largest value that has at most half of them below it.
        float median = -HUGE_VALF;
#pragma unroll
        for (const float candidate : window) {
            int below = 0;
#pragma unroll
            for (const float value : window) {
                below += value < candidate ? 1 : 0;
            }
            median = below <= half ? fmaxf(median, candidate) : median;
        }
        const std::uint16_t view = job.views[std::int64_t{blockIdx.x} * job.viewCount + rank];
        job.result[row * job.rowStride + view * job.columnCount + column] = median;
    }
}

} // namespace

void launchRingRemoval(const RingRemovalJob& job, cudaStream_t stream) {
    const Grid grid{job.rowCount * job.columnCount, blockSize, stream};
    launch(sortColumns, grid, job);
    launch(filterRanks, grid, job);
}

} // namespace raysum::gpu
