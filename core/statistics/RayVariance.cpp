#include "core/statistics/RayVariance.h"

#include "core/projection/Project.h"

namespace raysum {

double rayVarianceTotal(Backend& backend, const UploadedVolume& volume, const Selection& selection, Axis axis,
                        const Progress& progress) {
    const UploadedVolume selected =
        maskVolume(backend, volume, selection, partOf(progress, {0, 0.25}), PaddingRule::LeftOut);
    const auto reduce = [&](const Reduction& reduction, double start) {
        const AxisProjectionRequest request{axis, {0, volume.size()[axis]}, reduction};
        return project(backend, selected, request, partOf(progress, {start, start + 0.25}))->values();
    };
    // Above a background this low all values round to the same one, so their sum counts them.
    constexpr double unit = 0x1p900;
    const Array units = reduce({ProjectionMode::Sum, -unit}, 0.25);
    const Array sums = reduce({ProjectionMode::Sum}, 0.5);
    const Array deviations = reduce({ProjectionMode::Std}, 0.75);

    double total = 0;
    for (std::int64_t ray = 0, rayCount = sums.count(); ray < rayCount; ++ray) {
        const double count = units.valueAt(ray) / unit;
        if (count > 1 && sums.valueAt(ray) > 0) {
            const double deviation = deviations.valueAt(ray);
            total += deviation * deviation * (count - 1) / count;
        }
    }
    return total;
}

} // namespace raysum
