// One thread takes a few values, or cells, that lie a block apart. Atomic operations on scattered cells bound the
// speed. Values that share a cell are merged first, within a warp and from step to step, so that few of them queue
// there.

#include "gpu/kernels/Scatter.h"

#include "gpu/kernels/Warp.cuh"

namespace raysum::gpu {
namespace {

constexpr int blockSize = 256;
constexpr int stepsPerThread = 16;

struct DeviceAtomics {
    __device__ static void add(std::uint64_t& word, std::uint64_t term) {
        if (term != 0) {
            atomicAdd(reinterpret_cast<unsigned long long*>(&word), term);
        }
    }

    __device__ static void raise(std::uint64_t& word, std::uint64_t least) {
        atomicMax(reinterpret_cast<unsigned long long*>(&word), least);
    }
};

Grid gridFor(std::int64_t itemCount, cudaStream_t stream) {
    return {ceilDivide(itemCount, blockSize * stepsPerThread), blockSize, stream};
}

__device__ std::int64_t itemAt(int step) {
    return (std::int64_t{blockIdx.x} * stepsPerThread + step) * blockSize + threadIdx.x;
}

__device__ unsigned lane() {
    return threadIdx.x % lanesPerWarp;
}

__device__ unsigned lanesWithKey(std::int64_t key) {
#if __CUDA_ARCH__ >= 700
    return __match_any_sync(allLanes, key);
#else
    unsigned lanes = 0;
    for (int other = 0; other < lanesPerWarp; ++other) {
        lanes |= __shfl_sync(allLanes, key, other) == key ? 1U << other : 0U;
    }
    return lanes;
#endif
}

/// Leaves the deposits of each key with the first lane that has it, and none with the others.
__device__ Deposit mergeEqualKeys(const ScatterPlan& plan, Deposit deposit) {
    const unsigned sameKey = lanesWithKey(deposit.key());
    const unsigned peers = deposit.count == 0 ? 0 : sameKey;
    const unsigned rank = __popc(peers & ((1U << lane()) - 1));
    // In each round, every second one of a key's remaining lanes takes over the next one's deposit.
    unsigned later = peers & (~1U << lane());
    for (unsigned round = 1; __any_sync(allLanes, static_cast<int>(later != 0)) != 0; round *= 2) {
        const int next = __ffs(static_cast<int>(later)) - 1;
        Deposit other;
        other.count = __shfl_sync(allLanes, deposit.count, next);
#pragma unroll
        for (int i = 0; i < SumLayout::limbsPerTerm; ++i) {
            other.words[i] = __shfl_sync(allLanes, deposit.words[i], next);
        }
        if (later != 0) {
            plan.merge(deposit, other);
        }
        later &= __ballot_sync(allLanes, static_cast<int>((rank & round) == 0));
    }
    return rank == 0 ? deposit : Deposit();
}

__global__ void __launch_bounds__(blockSize) surveyValues(ScatterInput input, ValueSurvey* survey) {
    ValueSurvey part;
#pragma unroll 1
    for (int step = 0; step < stepsPerThread && itemAt(step) < input.count(); ++step) {
        part.add(input.valueAt(itemAt(step)));
    }
    part = mergeWarp(part);
    if (lane() == 0) {
        atomicMin(&survey->lowBit, part.lowBit);
        atomicMax(&survey->highBit, part.highBit);
        DeviceAtomics::add(survey->notFinite, part.notFinite);
    }
}

__global__ void __launch_bounds__(blockSize)
    depositValues(ScatterPlan plan, ScatterInput input, IndexRange cells, std::uint64_t* tallies) {
    Deposit pending;
#pragma unroll 1
    for (int step = 0; step < stepsPerThread; ++step) {
        const std::int64_t offset = itemAt(step);
        const Deposit deposit = mergeEqualKeys(
            plan, offset < input.count() ? plan.depositOf(input, input.voxelAt(offset), cells) : Deposit());
        plan.hold<DeviceAtomics>(pending, deposit, tallies);
    }
    plan.enter<DeviceAtomics>(pending, tallies);
}

__global__ void __launch_bounds__(blockSize)
    settleCells(ScatterPlan plan, ScatterInput input, IndexRange cells, std::uint64_t* tallies, std::byte* result,
                ScatterCounts* counts) {
    ScatterCounts part;
#pragma unroll 1
    for (int step = 0; step < stepsPerThread && itemAt(step) < cells.count(); ++step) {
        plan.settle(input, tallies + itemAt(step) * plan.wordsPerTally(), result, cells.begin + itemAt(step), part);
    }
    part = mergeWarp(part);
    if (lane() == 0) {
        DeviceAtomics::add(counts->placed, part.placed);
        DeviceAtomics::add(counts->hitCells, part.hitCells);
        DeviceAtomics::add(counts->roundedSums, part.roundedSums);
        DeviceAtomics::add(counts->infiniteSums, part.infiniteSums);
    }
}

} // namespace

void launchSurvey(const ScatterInput& input, ValueSurvey* survey, cudaStream_t stream) {
    launch(surveyValues, gridFor(input.count(), stream), input, survey);
}

void launchDeposit(const ScatterPlan& plan, const ScatterInput& input, IndexRange cells, std::uint64_t* tallies,
                   cudaStream_t stream) {
    launch(depositValues, gridFor(input.count(), stream), plan, input, cells, tallies);
}

void launchSettle(const ScatterPlan& plan, const ScatterInput& input, IndexRange cells, std::uint64_t* tallies,
                  std::byte* result, ScatterCounts* counts, cudaStream_t stream) {
    launch(settleCells, gridFor(cells.count(), stream), plan, input, cells, tallies, result, counts);
}

} // namespace raysum::gpu
