#pragma once

// What both back ends do with a value and with a cell. A cell's accumulator is a count and some words, which start at 0
// and only ever get integers added or their maximum taken. Any order of values therefore leaves the same bits.

#include "core/binning/Aggregation.h"
#include "core/binning/CellMap.h"
#include "core/binning/ExactSum.h"
#include "core/image/Volume.h"

namespace raysum {

/// A job's input, in the memory of the back end that works on it.
struct BinningInput {
    const std::byte* values = nullptr;
    ScalarType type = ScalarType::Float64;
    Rescale rescale;
    Size3 size;
    const double* positions = nullptr;
    Interval padding{1, 0}; ///< Stored values that read as NaN.

    [[nodiscard]] constexpr std::int64_t count() const { return size.x * size.y * size.z; }

    [[nodiscard]] constexpr std::int64_t offsetOf(const Size3& voxel) const {
        return (voxel.z * size.y + voxel.y) * size.x + voxel.x;
    }

    [[nodiscard]] constexpr Size3 voxelAt(std::int64_t offset) const {
        if (offset < size.x) {
            return {offset, 0, 0}; // Spares points the divisions.
        }
        const std::int64_t row = offset / size.x;
        return {offset % size.x, row % size.y, row / size.y};
    }

    [[nodiscard]] RAYSUM_HOST_DEVICE double valueAt(std::int64_t offset) const {
        const double stored = withVoxelType(type, [&](auto zero) {
            return static_cast<double>(reinterpret_cast<const decltype(zero)*>(values)[offset]);
        });
        return stored >= padding.low && stored <= padding.high ? std::numeric_limits<double>::quiet_NaN()
                                                               : unfused(rescale.slope, stored) + rescale.intercept;
    }
};

/// What one or more values do to one cell.
struct Contribution {
    std::int64_t cell = CellMap::outside; ///< Counted from the first one of the pass.
    int firstWord = 0;
    std::uint32_t count = 0;
    SumLayout::Term words{};

    /// Contributions with the same key can be merged.
    [[nodiscard]] constexpr std::int64_t key() const { return cell * 256 + firstWord; }
};

struct CellCounts {
    std::uint64_t placed = 0;
    std::uint64_t hitCells = 0;
    std::uint64_t roundedSums = 0; ///< Of whole numbers.
    std::uint64_t infiniteSums = 0;

    RAYSUM_HOST_DEVICE void merge(const CellCounts& other) {
        placed += other.placed;
        hitCells += other.hitCells;
        roundedSums += other.roundedSums;
        infiniteSums += other.infiniteSums;
    }
};

/// How a job is done. Accumulators are larger than results, so a large grid is filled in passes, a range of cells each.
struct AccumulationPlan {
    CellMap map;
    Size3 size;
    Aggregation aggregation = Aggregation::Sum;
    SumLayout sum;
    ScalarType resultType = ScalarType::Float64;
    double emptyValue = 0;

    [[nodiscard]] constexpr std::int64_t cellCount() const { return size.x * size.y * size.z; }
    [[nodiscard]] constexpr bool adds() const {
        return aggregation == Aggregation::Sum || aggregation == Aggregation::Mean;
    }

    /// The count, and the words after it.
    [[nodiscard]] constexpr int wordsPerAccumulator() const {
        return aggregation == Aggregation::Count ? 1 : 1 + (adds() ? sum.limbCount : 1);
    }

    /// Has no cell if the value is not finite, or goes to none of `cells`.
    [[nodiscard]] RAYSUM_HOST_DEVICE Contribution contributionOf(const BinningInput& input, const Size3& voxel,
                                                                 const IndexRange& cells) const {
        Contribution contribution;
        const std::int64_t cell = map.cellAt(map.indexOf(voxel, input.positions), size);
        const std::int64_t offset = input.offsetOf(voxel);
        const double value = input.valueAt(offset);
        if (cell < cells.begin || cell >= cells.end || !std::isfinite(value)) {
            return contribution;
        }
        contribution.cell = cell - cells.begin;
        contribution.count = 1;
        if (adds()) {
            contribution.firstWord = sum.split(value, contribution.words);
        } else if (aggregation != Aggregation::Count) {
            const std::uint64_t rank = goesByOrder() ? static_cast<std::uint64_t>(offset) : rankOf(value);
            contribution.words[0] = takesLeast() ? ~rank : rank;
        }
        return contribution;
    }

    RAYSUM_HOST_DEVICE void merge(Contribution& contribution, const Contribution& other) const {
        contribution.count += other.count;
        for (int i = 0; i < SumLayout::limbsPerTerm; ++i) {
            contribution.words[i] =
                adds() ? contribution.words[i] + other.words[i] : std::max(contribution.words[i], other.words[i]);
        }
    }

    /// `Atomics` has add() and raise() for a word.
    template <typename Atomics>
    RAYSUM_HOST_DEVICE void enter(const Contribution& contribution, std::uint64_t* accumulators) const {
        if (contribution.count == 0) {
            return;
        }
        std::uint64_t* accumulator = accumulators + contribution.cell * wordsPerAccumulator();
        Atomics::add(accumulator[0], contribution.count);
        for (int i = 0; i < SumLayout::limbsPerTerm; ++i) {
            if (contribution.words[i] != 0 && adds()) {
                Atomics::add(accumulator[1 + contribution.firstWord + i], contribution.words[i]);
            } else if (contribution.words[i] != 0) {
                Atomics::raise(accumulator[1], contribution.words[i]);
            }
        }
    }

    /// Merges a contribution into `pending`, or else adds that one to its cell and makes the new one pending.
    template <typename Atomics>
    RAYSUM_HOST_DEVICE void hold(Contribution& pending, const Contribution& contribution,
                                 std::uint64_t* accumulators) const {
        if (contribution.key() == pending.key()) {
            merge(pending, contribution);
        } else if (contribution.count > 0) {
            enter<Atomics>(pending, accumulators);
            pending = contribution;
        }
    }

    /// Stores the result of a cell's accumulator, which it overwrites.
    RAYSUM_HOST_DEVICE void finalize(const BinningInput& input, std::uint64_t* accumulator, std::byte* result,
                                     std::int64_t cell, CellCounts& counts) const {
        counts.placed += accumulator[0];
        counts.hitCells += accumulator[0] == 0 ? 0 : 1;
        const double value = accumulator[0] == 0 ? emptyValue : resultOf(input, accumulator, counts);
        withVoxelType(resultType, [&](auto zero) {
            reinterpret_cast<decltype(zero)*>(result)[cell] = static_cast<decltype(zero)>(value);
        });
    }

private:
    static constexpr std::uint64_t signBit = std::uint64_t{1} << 63U;

    [[nodiscard]] constexpr bool goesByOrder() const {
        return aggregation == Aggregation::First || aggregation == Aggregation::Last;
    }
    [[nodiscard]] constexpr bool takesLeast() const {
        return aggregation == Aggregation::First || aggregation == Aggregation::Min;
    }

    /// An integer that sorts as the value does.
    RAYSUM_HOST_DEVICE static std::uint64_t rankOf(double value) {
        const auto bits = std::bit_cast<std::uint64_t>(value);
        return (bits & signBit) != 0 ? ~bits : bits | signBit;
    }

    RAYSUM_HOST_DEVICE static double valueOfRank(std::uint64_t rank) {
        return std::bit_cast<double>((rank & signBit) != 0 ? rank & ~signBit : ~rank);
    }

    RAYSUM_HOST_DEVICE double resultOf(const BinningInput& input, std::uint64_t* accumulator,
                                       CellCounts& counts) const {
        const auto count = static_cast<double>(accumulator[0]);
        if (aggregation == Aggregation::Count) {
            return count;
        }
        if (!adds()) {
            const std::uint64_t rank = takesLeast() ? ~accumulator[1] : accumulator[1];
            return goesByOrder() ? input.valueAt(static_cast<std::int64_t>(rank)) : valueOfRank(rank);
        }
        const SumLayout::Rounded rounded = sum.round(accumulator + 1);
        const double total = std::ldexp(rounded.digits, rounded.exponent);
        if (aggregation == Aggregation::Mean) {
            return std::isfinite(total) ? total / count : std::ldexp(rounded.digits / count, rounded.exponent);
        }
        if (!std::isfinite(total)) {
            ++counts.infiniteSums;
        } else if (sum.lowBit >= 0 && !rounded.isExact) {
            ++counts.roundedSums;
        }
        return total;
    }
};

} // namespace raysum
