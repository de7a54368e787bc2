#include "core/statistics/Moments.h"

#include "core/statistics/RawValueSelection.h"

#include <algorithm>

namespace raysum {

Statistics statisticsOf(const Moments& moments, const VolumeInfo& volume) {
    if (moments.count == 0) {
        return {};
    }
    const auto count = static_cast<double>(moments.count);
    const auto [slope, intercept] = volume.rescale;
    const double first = realValue(volume.rescale, moments.range.low);
    const double last = realValue(volume.rescale, moments.range.high);
    const Interval range{std::min(first, last), std::max(first, last)};
    const double sum = slope * moments.sum + intercept * count;
    const auto mean = [count](std::int64_t total) { return static_cast<double>(total) / count; };
    const Vec3 spacingMm = volume.spacingMm();
    return {.count = moments.count,
            .sum = sum,
            .mean = std::clamp(sum / count, range.low, range.high),
            .variance =
                count > 1 ? std::optional(slope * slope * std::max(moments.squares, 0.0) / (count - 1)) : std::nullopt,
            .range = range,
            .centroid = Vec3{mean(moments.indexSums.x), mean(moments.indexSums.y), mean(moments.indexSums.z)},
            .volumeMm3 = count * spacingMm.x * spacingMm.y * spacingMm.z};
}

} // namespace raysum
