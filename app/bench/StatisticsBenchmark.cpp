#include "app/bench/StatisticsBenchmark.h"

#include "core/cpu/CpuBackend.h"

#include <cmath>

namespace raysum {

std::vector<double> StatisticsWorkload::results(Backend& backend, const UploadedVolume& volume) const {
    if (histogramRange) {
        constexpr int binCount = 256;
        const Histogram histogram = backend.histogram(volume, selection, *histogramRange, binCount, ignoreProgress);
        return {histogram.counts.begin(), histogram.counts.end()};
    }
    const Statistics found = backend.statistics(volume, selection, ignoreProgress);
    const auto [low, high] = found.range.value_or(Interval());
    const auto [x, y, z] = found.centroid.value_or(Vec3());
    return {static_cast<double>(found.count), found.sum, found.variance.value_or(0), low, high, x, y, z};
}

double StatisticsWorkload::errorAgainstCpu(const Volume& volume, const std::vector<double>& found) const {
    CpuBackend cpu;
    double largest = 0;
    for (std::size_t index = 0; const double expected : results(cpu, uploadVolume(cpu, volume, ignoreProgress))) {
        const double value = found.at(index++);
        const double error = value == expected ? 0 : std::abs(value / expected - 1);
        largest = std::isnan(error) ? HUGE_VAL : std::max(largest, error);
    }
    return largest;
}

} // namespace raysum
