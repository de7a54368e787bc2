#pragma once

#include "core/binning/CellAccumulator.h"

namespace raysum {

/// Values, and where to send them.
struct BinningJob {
    Array values; ///< [z, y, x]. Those of points are one row.
    Rescale rescale;
    Array positions; ///< For points: one row of doubles, with the x, y and z of each.
    CellMap map;
    Aggregation rule = Aggregation::Sum;
    std::int64_t freeBytes = std::numeric_limits<std::int64_t>::max(); ///< Of the host, for the result.

    /// As it lies in the host's memory.
    [[nodiscard]] BinningInput input() const;
};

/// Throws Error for a grid that does not fit in the free memory.
AccumulationPlan planOf(const BinningJob& job, const ExponentRange& exponents);

/// The ranges of cells whose tallies fit in that much memory. The first is the longest.
std::vector<IndexRange> passesOf(const AccumulationPlan& plan, std::size_t accumulatorBytes);

/// Adds the placement, and warnings of what was left out or rounded.
Volume binnedVolume(const BinningJob& job, Array voxels, const ExponentRange& exponents, const CellCounts& counts);

} // namespace raysum
