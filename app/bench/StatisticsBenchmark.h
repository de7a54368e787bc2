#pragma once

#include "core/statistics/Statistics.h"

namespace raysum {

/// A call of a measurer that the benchmark times.
struct StatisticsWorkload {
    Selection selection;
    std::optional<Interval> histogramRange; ///< Without it, the statistics.

    [[nodiscard]] std::vector<double> figures(StatisticsCalculator& calculator) const;

    /// The largest difference from the CPU's figures, each as a fraction of itself. Infinite for a NaN.
    [[nodiscard]] double errorAgainstCpu(const Volume& volume, const std::vector<double>& found) const;
};

} // namespace raysum
