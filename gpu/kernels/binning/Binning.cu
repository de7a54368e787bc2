// One thread takes a few values, or cells, that lie a block apart. Atomic operations on scattered cells bound the
// speed. Values that share a cell are merged first, within a warp and from step to step, so that few of them queue
// there.

#include "gpu/kernels/binning/Binning.h"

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

/// Leaves the contributions of each key with the first lane that has it, and none with the others.
__device__ Contribution mergeEqualKeys(const AccumulationPlan& plan, Contribution contribution) {
    const unsigned sameKey = lanesWithKey(contribution.key());
    const unsigned peers = contribution.count == 0 ? 0 : sameKey;
    const unsigned rank = __popc(peers & ((1U << lane()) - 1));
    // In each round, every second one of a key's remaining lanes takes over the next one's contribution.
    unsigned later = peers & (~1U << lane());
    for (unsigned round = 1; __any_sync(allLanes, static_cast<int>(later != 0)) != 0; round *= 2) {
        const int next = __ffs(static_cast<int>(later)) - 1;
        Contribution other;
        other.count = __shfl_sync(allLanes, contribution.count, next);
#pragma unroll
        for (int i = 0; i < SumLayout::limbsPerTerm; ++i) {
            other.words[i] = __shfl_sync(allLanes, contribution.words[i], next);
        }
        if (later != 0) {
            plan.merge(contribution, other);
        }
        later &= __ballot_sync(allLanes, static_cast<int>((rank & round) == 0));
    }
    return rank == 0 ? contribution : Contribution();
}

__global__ void __launch_bounds__(blockSize) findExponentRange(BinningInput input, ExponentRange* exponents) {
    ExponentRange part;
#pragma unroll 1
    for (int step = 0; step < stepsPerThread && itemAt(step) < input.count(); ++step) {
        part.add(input.valueAt(itemAt(step)));
    }
    part = mergeWarp(part);
    if (lane() == 0) {
        atomicMin(&exponents->lowBit, part.lowBit);
        atomicMax(&exponents->highBit, part.highBit);
        DeviceAtomics::add(exponents->notFinite, part.notFinite);
    }
}

__global__ void __launch_bounds__(blockSize)
    accumulateValues(AccumulationPlan plan, BinningInput input, IndexRange cells, std::uint64_t* accumulators) {
    Contribution pending;
#pragma unroll 1
    for (int step = 0; step < stepsPerThread; ++step) {
        const std::int64_t offset = itemAt(step);
        const Contribution contribution = mergeEqualKeys(
            plan, offset < input.count() ? plan.contributionOf(input, input.voxelAt(offset), cells) : Contribution());
        plan.hold<DeviceAtomics>(pending, contribution, accumulators);
    }
    plan.enter<DeviceAtomics>(pending, accumulators);
}

__global__ void __launch_bounds__(blockSize)
    finalizeCells(AccumulationPlan plan, BinningInput input, IndexRange cells, std::uint64_t* accumulators,
                  std::byte* result, CellCounts* counts) {
    CellCounts part;
#pragma unroll 1
    for (int step = 0; step < stepsPerThread && itemAt(step) < cells.count(); ++step) {
        plan.finalize(input, accumulators + itemAt(step) * plan.wordsPerAccumulator(), result,
                      cells.begin + itemAt(step), part);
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

void launchExponentRange(const BinningInput& input, ExponentRange* exponents, cudaStream_t stream) {
    launch(findExponentRange, gridFor(input.count(), stream), input, exponents);
}

void launchAccumulate(const AccumulationPlan& plan, const BinningInput& input, IndexRange cells,
                      std::uint64_t* accumulators, cudaStream_t stream) {
    launch(accumulateValues, gridFor(input.count(), stream), plan, input, cells, accumulators);
}

void launchFinalize(const AccumulationPlan& plan, const BinningInput& input, IndexRange cells,
                    std::uint64_t* accumulators, std::byte* result, CellCounts* counts, cudaStream_t stream) {
    launch(finalizeCells, gridFor(cells.count(), stream), plan, input, cells, accumulators, result, counts);
}

} // namespace raysum::gpu
