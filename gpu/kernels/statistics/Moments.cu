// One thread adds up its vectors: 8- and 16-bit voxels as integers, others in double about the first value that it
// keeps. Threads and then blocks are merged in a fixed order. Memory bandwidth bounds it, and for 8-bit voxels
// instruction issue.

#include "gpu/kernels/Warp.cuh"
#include "gpu/kernels/statistics/SelectionTraversal.cuh"

namespace raysum::gpu {
namespace {

/// The first thread writes the moments of the whole block.
__device__ __noinline__ void mergeBlock(Moments own, Moments* whole) {
    constexpr int warpCount = traversalBlockSize / lanesPerWarp;
    __shared__ alignas(Moments) std::byte storage[warpCount * sizeof(Moments)];
    auto* ofWarps = reinterpret_cast<Moments*>(storage);
    own = mergeWarp(own);
    if (threadIdx.x % lanesPerWarp == 0) {
        ofWarps[threadIdx.x / lanesPerWarp] = own;
    }
    __syncthreads();
    if (threadIdx.x < lanesPerWarp) {
        own = mergeWarp(threadIdx.x < warpCount ? ofWarps[threadIdx.x] : Moments());
        if (threadIdx.x == 0) {
            *whole = own;
        }
    }
}

template <typename Voxel>
__global__ void __launch_bounds__(traversalBlockSize, blocksFor64Registers(traversalBlockSize))
    momentsOfBlocks(const RAYSUM_GRID_CONSTANT Scan<Voxel> traversal, Moments* parts) {
    using Float = ExactFloat<Voxel>;
    constexpr unsigned perColumn = 256;
    unsigned count = 0;
    Float pivot = 0;
    Float low = 0;
    Float high = 0;
    double offsetSum = 0;
    double squareSum = 0;
    unsigned columnSum = 0;
    std::int64_t sliceSum = 0;
    const int2 place = traversal.place();
    traversal.forEachVector(place, [&](const auto& values, int z) {
        if (count == 0) {
            asm volatile(""); // Keeps this a branch.
#pragma unroll
            for (const Float value : values) {
                pivot = traversal.keeps(value) ? value : pivot;
            }
            low = high = pivot;
        }
        unsigned packed = 0; // The count, and above it the sum of the columns.
#pragma unroll
        for (int i = 0; i < Scan<Voxel>::width; ++i) {
            Float value = pivot; // It changes no sum, and neither end of the range.
            if (traversal.keeps(values[i])) {
                value = values[i];
                packed += 1 + i * perColumn;
            }
            const double offset = static_cast<double>(value) - pivot;
            offsetSum += offset;
            squareSum = fma(offset, offset, squareSum);
            low = fmin(low, value);
            high = fmax(high, value);
        }
        const unsigned kept = packed % perColumn;
        count += kept;
        columnSum += packed / perColumn;
        sliceSum += std::uint64_t{kept} * static_cast<unsigned>(z);
    });
    Moments own;
    if (count > 0) {
        own = Moments::about(pivot, count, offsetSum, squareSum);
        own.range = {low, high};
        own.indexSums = {own.count * place.x + columnSum, own.count * place.y, sliceSum};
    }
    mergeBlock(own, parts + blockIdx.x);
}

/// The whole numbers that are selected: `count` of them, from `first` on.
struct WholeValues {
    int first;
    unsigned count;
};

template <typename Voxel>
WholeValues wholeValuesIn(const Interval& values) {
    constexpr double least = std::numeric_limits<Voxel>::min();
    constexpr double beyond = std::numeric_limits<Voxel>::max() + 1;
    const double first = std::clamp(std::ceil(values.low), least, beyond);
    return {static_cast<int>(first),
            static_cast<unsigned>(std::clamp(std::floor(values.high) + 1, first, beyond) - first)};
}

// In double, 16-bit voxels take more instructions than the memory leaves time for.
template <typename Voxel>
__global__ void __launch_bounds__(traversalBlockSize, blocksFor64Registers(traversalBlockSize))
    wholeMomentsOfBlocks(const RAYSUM_GRID_CONSTANT Scan<Voxel> traversal, WholeValues wanted, Moments* parts) {
    constexpr unsigned perVoxel = 1U << 19U;
    constexpr unsigned perColumn = 1U << 24U;
    constexpr unsigned leftOut = std::numeric_limits<unsigned>::max();
    unsigned count = 0;
    unsigned low = leftOut;
    unsigned high = 0;
    std::uint64_t offsetSum = 0;
    std::uint64_t squareSum = 0;
    unsigned columnSum = 0;
    std::int64_t sliceSum = 0;
    // A value below the first wraps round, so one comparison tests both ends.
    const auto offsetOf = [&](const VectorLoad<Voxel>& vector, int index) {
        return static_cast<unsigned>(vector[index] - wanted.first);
    };
    const int2 place = traversal.place();
    traversal.forEachVector(place, offsetOf, leftOut, [&](const auto& offsets, int z) {
        unsigned packed = 0; // The sum of the offsets, above it the count, and above that the sum of the columns.
#pragma unroll
        for (int i = 0; i < Scan<Voxel>::width; ++i) {
            low = min(low, offsets[i]);
            if (offsets[i] < wanted.count) {
                packed += offsets[i] + perVoxel + i * perColumn;
                squareSum += std::uint64_t{offsets[i]} * offsets[i];
                high = max(high, offsets[i]);
            }
        }
        const unsigned kept = packed % perColumn / perVoxel;
        count += kept;
        offsetSum += packed % perVoxel;
        columnSum += packed / perColumn;
        sliceSum += std::uint64_t{kept} * static_cast<unsigned>(z);
    });
    Moments own;
    if (count > 0) {
        // Moving the sums to the least value is exact here, and keeps the digits of a small variance.
        const std::uint64_t sumAboveLow = offsetSum - std::uint64_t{count} * low;
        const std::uint64_t squaresAboveLow = squareSum - (offsetSum + sumAboveLow) * low;
        const double first = wanted.first;
        own =
            Moments::about(first + low, count, static_cast<double>(sumAboveLow), static_cast<double>(squaresAboveLow));
        own.range = {first + low, first + high};
        own.indexSums = {own.count * place.x + columnSum, own.count * place.y, sliceSum};
    }
    mergeBlock(own, parts + blockIdx.x);
}

__global__ void __launch_bounds__(traversalBlockSize, blocksFor64Registers(traversalBlockSize))
    mergeParts(Moments* parts, std::int64_t count) {
    Moments own;
    for (std::int64_t part = threadIdx.x; part < count; part += traversalBlockSize) {
        own.merge(parts[part]);
    }
    mergeBlock(own, parts);
}

} // namespace

std::int64_t momentsPartCount(const SelectedVoxels& selected) {
    return ScanShape(selected).blockCount();
}

void launchMoments(const SelectedVoxels& selected, Moments* parts, cudaStream_t stream) {
    visitVoxelType(selected.voxels.type, [&]<typename Voxel>(Voxel) {
        const Scan<Voxel> traversal(selected);
        if constexpr (sizeof(Voxel) <= 2) {
            launch(wholeMomentsOfBlocks<Voxel>, traversal.grid(stream), traversal,
                   wholeValuesIn<Voxel>(selected.selection.values), parts);
        } else {
            launch(momentsOfBlocks<Voxel>, traversal.grid(stream), traversal, parts);
        }
    });
    launch(mergeParts, {1, traversalBlockSize, stream}, parts, momentsPartCount(selected));
}

} // namespace raysum::gpu
