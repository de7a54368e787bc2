#include "ui/widgets/RangeSlider.h"

#include "ui/display/AnnotationColors.h"

#include <QMouseEvent>
#include <QPainter>

#include <algorithm>
#include <cmath>

namespace raysum {
namespace {

constexpr double handleReach = 5;

} // namespace

RangeSlider::RangeSlider(const WidgetLabels& labels, int height, std::function<void(const Interval&)> edited)
    : m_edited(std::move(edited)) {
    applyLabels(*this, labels);
    setFixedHeight(height);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    setCursor(Qt::SizeHorCursor);
}

void RangeSlider::showRange(const Interval& chosen, const Interval& limits, const QColor& color) {
    const Interval held = m_drag ? m_limits : limits;
    if (chosen != m_chosen || held != m_limits || color != m_color) {
        m_chosen = chosen;
        m_limits = held;
        m_color = color;
        m_drag ? update() : m_repaints.run([this] { update(); });
    }
}

void RangeSlider::showCounts(std::vector<std::int64_t> counts) {
    m_counts = std::move(counts);
    m_repaints.run([this] { update(); });
}

QRectF RangeSlider::track() const {
    return QRectF(rect()).adjusted(handleReach, 0, -handleReach, 0);
}

double RangeSlider::positionOf(double value) const {
    return track().left() + std::clamp((value - m_limits.low) / m_limits.width(), 0.0, 1.0) * track().width();
}

double RangeSlider::valueAt(double x) const {
    return m_limits.low + std::clamp((x - track().left()) / track().width(), 0.0, 1.0) * m_limits.width();
}

void RangeSlider::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(palette().color(QPalette::Mid));
    painter.setBrush(palette().base());
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3);
    painter.setPen(Qt::NoPen);

    // On a logarithmic scale, or the background's peak would be all that shows.
    const QRectF plot = track().adjusted(0, 3, 0, -1);
    const double tallest = std::log1p(m_counts.empty() ? 1 : std::max<std::int64_t>(1, std::ranges::max(m_counts)));
    QPolygonF outline({plot.bottomLeft()});
    for (std::size_t bin = 0; bin < m_counts.size(); ++bin) {
        for (const std::size_t edge : {bin, bin + 1}) {
            outline << plot.bottomLeft() +
                           QPointF(plot.width() * static_cast<double>(edge) / static_cast<double>(m_counts.size()),
                                   -plot.height() * std::log1p(m_counts[bin]) / tallest);
        }
    }
    painter.setBrush(faded(palette().color(QPalette::PlaceholderText), 0.6F));
    painter.drawPolygon(outline << plot.bottomRight());

    const QRectF chosen(QPointF(positionOf(m_chosen.low), 1), QPointF(positionOf(m_chosen.high), height() - 1));
    painter.fillRect(chosen, faded(m_color, 0.22F));
    painter.setBrush(m_color);
    for (const double x : {chosen.left(), chosen.right()}) {
        painter.drawRect(QRectF(x - 0.5, 1, 1, chosen.height()));
        painter.drawRoundedRect(QRectF(x - 3, chosen.center().y() - 7, 6, 14), 2, 2);
    }
}

void RangeSlider::mousePressEvent(QMouseEvent* event) {
    const double x = event->position().x();
    const Interval start = m_chosen;
    if (x > positionOf(start.low) + handleReach && x < positionOf(start.high) - handleReach) {
        m_drag = [start, from = valueAt(x)](double to) {
            return Interval{start.low + to - from, start.high + to - from};
        };
        return;
    }
    const double held = x < positionOf(start.middle()) ? start.high : start.low;
    m_drag = [held](double to) { return Interval{std::min(held, to), std::max(held, to)}; };
    mouseMoveEvent(event);
}

void RangeSlider::mouseMoveEvent(QMouseEvent* event) {
    if (m_drag) {
        m_edited(m_drag(valueAt(event->position().x())));
    }
}

void RangeSlider::mouseReleaseEvent(QMouseEvent* /*event*/) {
    m_drag = nullptr;
}

} // namespace raysum
