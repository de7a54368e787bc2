#include "ui/panels/RangeBar.h"

#include "ui/picture/Ink.h"

#include <QMouseEvent>
#include <QPainter>

#include <algorithm>
#include <cmath>

namespace raysum {
namespace {

constexpr double handleReach = 5;

} // namespace

RangeBar::RangeBar(const Naming& naming, int height, std::function<void(const Interval&)> edited)
    : m_edited(std::move(edited)) {
    applyNaming(*this, naming);
    setFixedHeight(height);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    setCursor(Qt::SizeHorCursor);
}

void RangeBar::showRange(const Interval& chosen, const Interval& limits, const QColor& colour) {
    const Interval held = m_drag ? m_limits : limits;
    if (chosen != m_chosen || held != m_limits || colour != m_colour) {
        m_chosen = chosen;
        m_limits = held;
        m_colour = colour;
        update();
    }
}

void RangeBar::showCounts(std::vector<std::int64_t> counts) {
    m_counts = std::move(counts);
    update();
}

QRectF RangeBar::track() const {
    return QRectF(rect()).adjusted(handleReach, 0, -handleReach, 0);
}

double RangeBar::positionOf(double value) const {
    return track().left() + std::clamp((value - m_limits.low) / m_limits.width(), 0.0, 1.0) * track().width();
}

double RangeBar::valueAt(double x) const {
    return m_limits.low + std::clamp((x - track().left()) / track().width(), 0.0, 1.0) * m_limits.width();
}

void RangeBar::paintEvent(QPaintEvent* /*event*/) {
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
    painter.fillRect(chosen, faded(m_colour, 0.22F));
    painter.setBrush(m_colour);
    for (const double x : {chosen.left(), chosen.right()}) {
        painter.drawRect(QRectF(x - 0.5, 1, 1, chosen.height()));
        painter.drawRoundedRect(QRectF(x - 3, chosen.center().y() - 7, 6, 14), 2, 2);
    }
}

void RangeBar::mousePressEvent(QMouseEvent* event) {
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

void RangeBar::mouseMoveEvent(QMouseEvent* event) {
    if (m_drag) {
        m_edited(m_drag(valueAt(event->position().x())));
    }
}

void RangeBar::mouseReleaseEvent(QMouseEvent* /*event*/) {
    m_drag = nullptr;
}

} // namespace raysum
