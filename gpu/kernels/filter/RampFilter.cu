// A block filters one run of two views, as the real and the imaginary part of one signal. A thread holds eight points
// and takes them through three radix-2 stages at a time, by decimation in frequency on the way there and in time on
// the way back. Shared memory, through which the points change hands six times, bounds the speed.

#include "gpu/kernels/filter/RampFilter.h"

#include "core/image/Box.h"
#include "gpu/kernels/Launch.cuh"

namespace raysum::gpu {
namespace {

constexpr int pointCount = 2 * FilterJob::runLength;
constexpr int pointsPerThread = 8;
constexpr int blockSize = pointCount / pointsPerThread;

using Points = float2[pointsPerThread];

__device__ float2 times(float2 a, float2 b) {
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

/// A thread's points lie `stride` apart.
template <int stride>
__device__ int indexOf(int point) {
    const int thread = static_cast<int>(threadIdx.x);
    return thread / stride * stride * pointsPerThread + thread % stride + point * stride;
}

/// Butterflies between the points of a thread that are `apart`.
template <int stride, int apart, bool isInverse>
__device__ void runStage(Points& points, const float2* twiddles) {
    const float2* factors = twiddles + (apart * stride + static_cast<int>(threadIdx.x) % stride);
#pragma unroll
    for (int place = 0; place < apart; ++place) {
        const float2 factor = __ldg(factors + std::ptrdiff_t{place} * stride);
#pragma unroll
        for (int low = place; low < pointsPerThread; low += 2 * apart) {
            const float2 a = points[low];
            const float2 b = isInverse ? times(points[low + apart], {factor.x, -factor.y}) : points[low + apart];
            const float2 difference{a.x - b.x, a.y - b.y};
            points[low] = {a.x + b.x, a.y + b.y};
            points[low + apart] = isInverse ? difference : times(difference, factor);
        }
    }
}

/// At a stride of 1 only two stages are left.
template <int stride>
__device__ void forward(Points& points, const float2* twiddles) {
    if constexpr (stride > 1) {
        runStage<stride, 4, false>(points, twiddles);
    }
    runStage<stride, 2, false>(points, twiddles);
    runStage<stride, 1, false>(points, twiddles);
}

template <int stride>
__device__ void inverse(Points& points, const float2* twiddles) {
    runStage<stride, 1, true>(points, twiddles);
    runStage<stride, 2, true>(points, twiddles);
    if constexpr (stride > 1) {
        runStage<stride, 4, true>(points, twiddles);
    }
}

/// A thread writes the places that it has last read, so one barrier is enough. A gap after every eight points keeps
/// the lanes in different banks.
template <int from, int to>
__device__ void exchange(Points& points, float2* shared) {
#pragma unroll
    for (int point = 0; point < pointsPerThread; ++point) {
        const int index = indexOf<from>(point);
        shared[index + index / pointsPerThread] = points[point];
    }
    __syncthreads();
#pragma unroll
    for (int point = 0; point < pointsPerThread; ++point) {
        const int index = indexOf<to>(point);
        points[point] = shared[index + index / pointsPerThread];
    }
}

/// Two views of one row. Without a second one the first is taken twice.
class ViewPair {
public:
    __device__ ViewPair(const FilterJob& job, std::int64_t row, std::int64_t first, std::int64_t second)
        : m_job(job), m_first(job.values + (row * job.viewCount + first) * job.measuredCount),
          m_second(job.values + (row * job.viewCount + second) * job.measuredCount),
          m_firstWeights(job.table + std::int64_t{job.tableRows[first]} * job.columnCount),
          m_secondWeights(job.table + std::int64_t{job.tableRows[second]} * job.columnCount),
          m_rise((job.firstHeight + static_cast<float>(row)) * job.tangentPerRow) {}

    [[nodiscard]] __device__ float2 weighted(int column) const {
        const int measured = min(max(column - m_job.firstMeasured, 0), m_job.measuredCount - 1);
        const float aside = (static_cast<float>(column) - m_job.axisColumn) * m_job.tangentPerColumn;
        const float cosine = rsqrtf(1 + aside * aside + m_rise * m_rise);
        return {__ldg(m_first + measured) * cosine * __ldg(m_firstWeights + column),
                __ldg(m_second + measured) * cosine * __ldg(m_secondWeights + column)};
    }

private:
    const FilterJob& m_job;
    const float* m_first;
    const float* m_second;
    const float* m_firstWeights;
    const float* m_secondWeights;
    float m_rise;
};

__device__ void addRun(const FilterJob& job, const ViewPair& views, int run, const float2* spectrum, float2* shared,
                       Points& sums) {
    Points points{};
#pragma unroll
    for (int point = 0; point < pointsPerThread / 2; ++point) {
        if (const int column = run * FilterJob::runLength + indexOf<blockSize>(point); column < job.columnCount) {
            points[point] = views.weighted(column);
        }
    }
    forward<blockSize>(points, job.twiddles);
    exchange<blockSize, 32>(points, shared);
    forward<32>(points, job.twiddles);
    exchange<32, 4>(points, shared);
    forward<4>(points, job.twiddles);
    exchange<4, 1>(points, shared);
    forward<1>(points, job.twiddles);
    const auto* factors = reinterpret_cast<const float4*>(spectrum + indexOf<1>(0));
#pragma unroll
    for (int point = 0; point < pointsPerThread; point += 2) {
        const float4 two = __ldg(factors + point / 2);
        const float2 even = times(points[point], {two.x, two.y});
        const float2 odd = times(points[point + 1], {two.z, two.w});
        sums[point] = {sums[point].x + even.x, sums[point].y + even.y};
        sums[point + 1] = {sums[point + 1].x + odd.x, sums[point + 1].y + odd.y};
    }
}

__global__ void __launch_bounds__(blockSize, 3) filterRuns(FilterJob job) {
    __shared__ float2 shared[pointCount + pointCount / pointsPerThread];

    const int runCount = (job.columnCount + FilterJob::runLength - 1) / FilterJob::runLength;
    unsigned row = blockIdx.x;
    const auto run = static_cast<int>(takeCoordinate(row, runCount));
    const std::int64_t first = 2 * std::int64_t{takeCoordinate(row, ceilDivide(job.viewCount, 2))};
    const std::int64_t second = min(first + 1, job.viewCount - 1);
    const ViewPair views(job, row, first, second);

    Points points{};
    for (int from = 0; from < runCount; ++from) {
        __syncthreads();
        addRun(job, views, from, job.spectra + std::int64_t{run - from + runCount - 1} * pointCount, shared, points);
    }
    inverse<1>(points, job.twiddles);
    exchange<1, 4>(points, shared);
    inverse<4>(points, job.twiddles);
    exchange<4, 32>(points, shared);
    inverse<32>(points, job.twiddles);
    exchange<32, blockSize>(points, shared);
    inverse<blockSize>(points, job.twiddles);

    const float2 atStart = views.weighted(0);
    const float2 atEnd = views.weighted(job.columnCount - 1);
    float* line = job.result + (row * job.viewCount + first) * job.columnCount;
#pragma unroll
    for (int point = 0; point < pointsPerThread / 2; ++point) {
        if (const int column = run * FilterJob::runLength + indexOf<blockSize>(point); column < job.columnCount) {
            const float fromStart = __ldg(job.endResponse + column);
            const float fromEnd = __ldg(job.endResponse + (job.columnCount - 1 - column));
            line[column] =
                __ldg(job.viewWeights + first) * (points[point].x + atStart.x * fromStart + atEnd.x * fromEnd);
            if (second > first) {
                line[job.columnCount + column] =
                    __ldg(job.viewWeights + second) * (points[point].y + atStart.y * fromStart + atEnd.y * fromEnd);
            }
        }
    }
}

} // namespace

void launchRampFilter(const FilterJob& job, cudaStream_t stream) {
    const std::int64_t runCount = ceilDivide(job.columnCount, FilterJob::runLength);
    launch(filterRuns, {job.rowCount * ceilDivide(job.viewCount, 2) * runCount, blockSize, stream}, job);
}

} // namespace raysum::gpu
