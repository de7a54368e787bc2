#pragma once

#include "core/statistics/Selection.h"

#include <functional>

namespace raysum {

/// What is undefined for too few voxels is left out.
struct Statistics {
    std::int64_t count = 0;
    double sum = 0;
    std::optional<double> mean;
    std::optional<double> variance; ///< Divided by n - 1.
    std::optional<Interval> range;
    std::optional<Vec3> centroid; ///< The mean voxel index.
    double volumeMm3 = 0;
};

struct Histogram {
    Interval range;
    std::vector<std::int64_t> counts; ///< In equal bins, as NumPy makes them: the last one includes its upper edge.

    /// One more than there are bins.
    [[nodiscard]] std::vector<double> edges() const;
};

/// Gets indices into a volume's voxels, a run at a time.
using TakeVoxels = std::function<void(std::span<const std::int64_t>)>;

} // namespace raysum
