#pragma once

#include "ui/widgets/RangeSlider.h"

namespace raysum {

/// Keeps the histogram behind a bar's handles up to date.
class HistogramUpdater {
public:
    /// Shows `window` within limits that suit the image's values, and counts them. A slice's histogram is that of
    /// the whole volume: at once from a sample, and then exactly, in a job with that `key`.
    void show(Session& session, RangeSlider& bar, ViewName view, const Layer& layer,
              const std::optional<Interval>& window, const QColor& color, ImageScheduler::JobKey key);

    /// The same for a window above 0, in a bar whose numbers are then decimal logarithms. The counts are the sample's.
    void showLogarithms(RangeSlider& bar, const DisplayImage& image, const Interval& window, const QColor& color);

private:
    std::pair<std::shared_ptr<const ValueSample>, Interval> m_counted;
    bool m_countedLogarithms = false;
};

} // namespace raysum
