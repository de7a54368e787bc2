#include "core/image/VolumeStatistics.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace raysum {
namespace {

/// Statistics of stored values.
struct Totals {
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();
    double sum = 0;
    std::int64_t finiteCount = 0;
    std::int64_t nanCount = 0;
};

Totals merge(const Totals& a, const Totals& b) {
    return {std::min(a.low, b.low), std::max(a.high, b.high), a.sum + b.sum, a.finiteCount + b.finiteCount,
            a.nanCount + b.nanCount};
}

template <std::integral T>
Totals totalsOf(std::span<const T> values) {
    T low = std::numeric_limits<T>::max();
    T high = std::numeric_limits<T>::min();
    std::int64_t sum = 0;
    for (const T value : values) {
        low = std::min(low, value);
        high = std::max(high, value);
        sum += value;
    }
    return {static_cast<double>(low), static_cast<double>(high), static_cast<double>(sum), std::ssize(values), 0};
}

template <std::floating_point T>
Totals totalsOf(std::span<const T> values) {
    Totals totals;
    for (const double value : values) {
        if (std::isfinite(value)) {
            totals = merge(totals, {value, value, value, 1, 0});
        } else if (std::isnan(value)) {
            ++totals.nanCount;
        }
    }
    return totals;
}

template <typename T>
Totals totalsInParallel(std::span<const T> values) {
    constexpr std::size_t grain = 1U << 16U;
    return tbb::parallel_deterministic_reduce(
        tbb::blocked_range<std::size_t>(0, values.size(), grain), Totals{},
        [values](const auto& part, const Totals& before) {
            return merge(before, totalsOf(values.subspan(part.begin(), part.size())));
        },
        merge);
}

} // namespace

void VolumeStatistics::merge(const VolumeStatistics& part) {
    if (range && part.range) {
        range = {std::min(range->low, part.range->low), std::max(range->high, part.range->high)};
    } else if (part.range) {
        range = part.range;
    }
    sum += part.sum;
    nanCount += part.nanCount;
}

VolumeStatistics volumeStatistics(const Volume& volume) {
    const Totals totals =
        visitVoxelType(volume.voxels.type(), [&]<typename T>(T) { return totalsInParallel(volume.voxels.as<T>()); });
    if (totals.finiteCount == 0) {
        return {.nanCount = totals.nanCount};
    }
    const auto [slope, intercept] = volume.rescale;
    const double first = slope * totals.low + intercept;
    const double last = slope * totals.high + intercept;
    return {.range = Interval{std::min(first, last), std::max(first, last)},
            .sum = slope * totals.sum + intercept * static_cast<double>(totals.finiteCount),
            .nanCount = totals.nanCount};
}

} // namespace raysum
