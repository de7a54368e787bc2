#pragma once

#include "core/binning/CellAccumulator.h"
#include "core/compute/Image.h"

namespace raysum {

/// Values, and the cells that they fall in.
struct BinningJob {
    Array values; ///< [z, y, x]. Those of points are one row.
    Rescale rescale;
    std::optional<Interval> padding; ///< Stored values that are left out. A cell without any other becomes padding.
    Array positions;                 ///< For points: one row of doubles, with the x, y and z of each.
    CellMap map;
    Aggregation rule = Aggregation::Sum;
    std::int64_t freeBytes = std::numeric_limits<std::int64_t>::max(); ///< Of the host, for the result.

    /// As it lies in the host's memory.
    [[nodiscard]] BinningInput input() const;
};

/// Throws Error for a grid that does not fit in the free memory.
AccumulationPlan planOf(const BinningJob& job, const ExponentRange& exponents);

/// The ranges of cells whose accumulators fit in that much memory. The first is the longest.
std::vector<IndexRange> passesOf(const AccumulationPlan& plan, std::size_t accumulatorBytes);

/// What became of the values that were sent to a grid's voxels.
struct BinningCounts {
    std::int64_t placed = 0;
    std::int64_t outside = 0;
    std::int64_t empty = 0;      ///< Voxels that got none.
    std::int64_t collisions = 0; ///< Placed values, less the voxels that got any.

    bool operator==(const BinningCounts&) const = default;
};

struct BinningResult {
    ImagePtr voxels;
    BinningCounts counts;
    std::vector<std::string> warnings; ///< Of what was left out or rounded.
};

BinningResult binningResult(const BinningJob& job, ImagePtr voxels, const ExponentRange& exponents,
                            const CellCounts& counts);

} // namespace raysum
