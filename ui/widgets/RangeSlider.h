#pragma once

#include "ui/widgets/Controls.h"
#include "ui/widgets/Throttle.h"

namespace raysum {

/// An interval with a handle at each end, over an optional histogram. A drag between the handles moves both.
class RangeSlider : public QWidget {
public:
    RangeSlider(const WidgetLabels& labels, int height, std::function<void(const Interval&)> edited);

    /// The limits hold still while the user drags.
    void showRange(const Interval& chosen, const Interval& limits, const QColor& color);

    /// Counts in equal bins between limits().
    void showCounts(std::vector<std::int64_t> counts);

    [[nodiscard]] const Interval& limits() const { return m_limits; }
    [[nodiscard]] double positionOf(double value) const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    [[nodiscard]] QRectF track() const;
    [[nodiscard]] double valueAt(double x) const;

    std::function<void(const Interval&)> m_edited;
    std::function<Interval(double value)> m_drag;
    Interval m_chosen{0, 1};
    Interval m_limits{0, 1};
    QColor m_color;
    std::vector<std::int64_t> m_counts;
    Throttle m_repaints{this};
};

} // namespace raysum
