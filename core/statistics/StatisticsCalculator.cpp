#include "core/statistics/StatisticsCalculator.h"

#include "core/statistics/CpuStatistics.h"

#include <cmath>

namespace raysum {

std::vector<double> Histogram::edges() const {
    const auto binCount = static_cast<double>(counts.size());
    const double step = range.width() / binCount;
    std::vector<double> edges(counts.size() + 1, range.high);
    for (std::size_t bin = 0; bin < counts.size(); ++bin) {
        // NumPy's linspace rounds twice, and the last digit decides the bin of a value that lies on an edge.
        const volatile double offset = static_cast<double>(bin) * step;
        edges[bin] = std::isnormal(step) ? range.low + offset
                                         : std::lerp(range.low, range.high, static_cast<double>(bin) / binCount);
    }
    return edges;
}

std::unique_ptr<StatisticsCalculator> measurerOf(Projector& projector, const Volume& volume) {
    auto* source = dynamic_cast<MeasurerSource*>(&projector);
    return source != nullptr ? source->makeMeasurer() : std::make_unique<CpuStatistics>(volume);
}

double rayVarianceTotal(StatisticsCalculator& calculator, const Volume& volume, const Selection& selection, Axis axis,
                        const Progress& progress) {
    const auto projector = calculator.masked(selection, partOf(progress, {0, 0.25}));
    const auto project = [&](const Reduction& reduction, double start) {
        const AxisProjectionRequest request{axis, {0, volume.size()[axis]}, reduction};
        return projector->project(request, partOf(progress, {start, start + 0.25}))->values();
    };
    // Above a background this low all values round to the same one, so their sum counts them.
    constexpr double unit = 0x1p900;
    const Array units = project({ProjectionMode::Sum, -unit}, 0.25);
    const Array sums = project({ProjectionMode::Sum}, 0.5);
    const Array deviations = project({ProjectionMode::Std}, 0.75);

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
