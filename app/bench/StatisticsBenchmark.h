#pragma once

#include "core/compute/Backend.h"

namespace raysum {

/// A call of statistics() or histogram() that the benchmark times.
struct StatisticsWorkload {
    Selection selection;
    std::optional<Interval> histogramRange; ///< Without it, the statistics.

    [[nodiscard]] std::vector<double> results(Backend& backend, const UploadedVolume& volume) const;

    /// The largest difference from the CPU's results, each as a fraction of itself. Infinite for a NaN.
    [[nodiscard]] double errorAgainstCpu(const Volume& volume, const std::vector<double>& found) const;
};

} // namespace raysum
