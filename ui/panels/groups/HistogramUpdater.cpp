#include "ui/panels/groups/HistogramUpdater.h"

#include "ui/model/ShownLayers.h"

#include <QPointer>

#include <cmath>

namespace raysum {
namespace {

constexpr int binCount = 96;

/// Somewhat more than the automatic window, since a few wild values would squeeze the rest into one bin.
Interval limitsFor(const ValueSample& valueSample, const std::optional<Interval>& window) {
    const Interval usual = centeredOn(valueSample.autoWindow().middle(), 2.2 * valueSample.autoWindow().width());
    const Interval limits{std::max(usual.low, valueSample.range().low), std::min(usual.high, valueSample.range().high)};
    const auto finiteOr = [](double value, double otherwise) { return std::isfinite(value) ? value : otherwise; };
    return window ? Interval{std::min(finiteOr(window->low, limits.low), limits.low),
                             std::max(finiteOr(window->high, limits.high), limits.high)}
                  : limits;
}

} // namespace

void HistogramUpdater::show(Session& session, RangeSlider& bar, ViewName view, const Layer& layer,
                            const std::optional<Interval>& window, const QColor& color, ImageScheduler::JobKey key) {
    const DisplayImage* image = imageOf(session, view, layer);
    if (image == nullptr) {
        return;
    }
    const Interval limits = limitsFor(*image->valueSample, window);
    const Interval chosen = window.value_or(limits);
    bar.showRange({std::max(chosen.low, limits.low), std::min(chosen.high, limits.high)}, limits, color);
    const std::pair counted(image->valueSample, bar.limits());
    const bool wasLinear = !std::exchange(m_countedLogarithms, false);
    if (std::exchange(m_counted, counted) == counted && wasLinear) {
        return;
    }
    const std::vector<int> sampled = image->valueSample->histogram(bar.limits(), binCount);
    bar.showCounts({sampled.begin(), sampled.end()});
    if (view == ViewName::Slice && !layer.scan) {
        const auto count = [this, counted, alive = QPointer(&bar)](Backend& backend, const UploadedVolume& volume,
                                                                   const Progress& progress) {
            return [=, this, exact = backend.histogram(volume, {}, counted.second, binCount, progress)] {
                if (alive && m_counted == counted) {
                    alive->showCounts(exact.counts);
                }
            };
        };
        session.images().measure(key, count, layer.id);
    }
}

void HistogramUpdater::showLogarithms(RangeSlider& bar, const DisplayImage& image, const Interval& window,
                                      const QColor& color) {
    const auto logarithms = [](const Interval& values) {
        return Interval{std::log10(values.low), std::log10(values.high)};
    };
    const Interval chosen = logarithms(window);
    const Interval automatic = image.valueSample->autoWindow();
    const Interval usual = automatic.low > 0 ? logarithms(automatic) : chosen;
    const double margin = usual.width() / 4;
    bar.showRange(chosen, {std::min(chosen.low, usual.low - margin), std::max(chosen.high, usual.high + margin)},
                  color);
    const std::pair counted(image.valueSample, bar.limits());
    const bool wasLinear = !std::exchange(m_countedLogarithms, true);
    if (std::exchange(m_counted, counted) != counted || wasLinear) {
        const std::vector<int> sampled = image.valueSample->logHistogram(bar.limits(), binCount);
        bar.showCounts({sampled.begin(), sampled.end()});
    }
}

} // namespace raysum
