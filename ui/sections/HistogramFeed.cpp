#include "ui/sections/HistogramFeed.h"

#include <QPointer>

#include <cmath>

namespace raysum {
namespace {

constexpr int binCount = 96;

/// Somewhat more than the automatic window, since a few wild values would squeeze the rest into one bin.
Interval limitsFor(const Distribution& distribution, const std::optional<Interval>& window) {
    const Interval usual = centredOn(distribution.autoWindow().middle(), 2.2 * distribution.autoWindow().width());
    const Interval limits{std::max(usual.low, distribution.range().low),
                          std::min(usual.high, distribution.range().high)};
    const auto finiteOr = [](double value, double otherwise) { return std::isfinite(value) ? value : otherwise; };
    return window ? Interval{std::min(finiteOr(window->low, limits.low), limits.low),
                             std::max(finiteOr(window->high, limits.high), limits.high)}
                  : limits;
}

} // namespace

void HistogramFeed::show(Session& session, RangeBar& bar, PictureKind kind, const std::optional<Interval>& window,
                         const QColor& colour, LivePictures::Channel channel) {
    const Picture* picture = session.pictures().picture(kind);
    if (picture == nullptr) {
        return;
    }
    const Interval limits = limitsFor(*picture->distribution, window);
    const Interval chosen = window.value_or(limits);
    bar.showRange({std::max(chosen.low, limits.low), std::min(chosen.high, limits.high)}, limits, colour);
    const std::pair counted(picture->distribution, bar.limits());
    if (std::exchange(m_counted, counted) == counted) {
        return;
    }
    const std::vector<int> sampled = picture->distribution->histogram(bar.limits(), binCount);
    bar.showCounts({sampled.begin(), sampled.end()});
    if (kind == PictureKind::Slice) {
        session.pictures().measure(channel, [this, counted, alive = QPointer(&bar)](Measurer& measurer, const Volume&,
                                                                                    const Progress& progress) {
            return [=, this, exact = measurer.histogram({}, counted.second, binCount, progress)] {
                if (alive && m_counted == counted) {
                    alive->showCounts(exact.counts);
                }
            };
        });
    }
}

} // namespace raysum
