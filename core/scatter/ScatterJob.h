#pragma once

#include "core/scatter/Tally.h"

namespace raysum {

/// Values, and where to send them.
struct ScatterJob {
    Array values; ///< [z, y, x]. Those of points are one row.
    Rescale rescale;
    Array positions; ///< For points: one row of doubles, with the x, y and z of each.
    CellMap map;
    Collisions rule = Collisions::Sum;
    std::int64_t freeBytes = std::numeric_limits<std::int64_t>::max(); ///< Of the host, for the result.

    /// As it lies in the host's memory.
    [[nodiscard]] ScatterInput input() const;
};

/// Throws Error for a grid that does not fit in the free memory.
ScatterPlan planOf(const ScatterJob& job, const ValueSurvey& survey);

/// The ranges of cells whose tallies fit in that much memory. The first is the longest.
std::vector<IndexRange> passesOf(const ScatterPlan& plan, std::size_t tallyBytes);

/// Adds the placement, and warnings of what was left out or rounded.
Volume scatteredVolume(const ScatterJob& job, Array voxels, const ValueSurvey& survey, const ScatterCounts& counts);

} // namespace raysum
