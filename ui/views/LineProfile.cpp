#include "ui/views/LineProfile.h"

#include "ui/display/CursorProbe.h"
#include "ui/display/Formatting.h"
#include "ui/display/Magnification.h"
#include "ui/views/DistanceToSegment.h"

#include <algorithm>
#include <cmath>

namespace raysum {
namespace {

constexpr double mostSteps = 1024;

QLineF endsOf(const ProfileLine& line) {
    return {line.fromColumn, line.fromRow, line.toColumn, line.toRow};
}

} // namespace

LineProfile::LineProfile(const DisplayImage& image, const ProfileLine& line) : m_result(image.result), m_line(line) {
    const QLineF ends = endsOf(line);
    const int steps = qRound(std::clamp(ends.length(), 1.0, mostSteps));
    for (int step = 0; step <= steps; ++step) {
        m_values.push_back(valueAt(image, ends.pointAt(static_cast<double>(step) / steps)).value_or(NAN));
    }
    const std::optional<QPointF> magnification = magnificationOf(image);
    const QPointF factors = magnification.value_or(QPointF(1, 1));
    m_length = distanceText(image, {}, {ends.dx() / factors.x(), ends.dy() / factors.y()});
    m_lengthNote = magnification ? QObject::tr("at the isocentre") : QString();
}

bool LineProfile::isOf(const DisplayImage& image, const ProfileLine& line) const {
    return m_result.lock() == image.result && m_line == line;
}

void LineProfile::draw(const AnnotationPainter& annotator, const Viewport& viewport) const {
    const QLineF line(viewport.toScreen(endsOf(m_line).p1()), viewport.toScreen(endsOf(m_line).p2()));
    annotator.line(line, faded(Qt::black, 0.5F), 3);
    annotator.arrow(line, annotator.colors().measure, 1.4);

    // In the corner that lies farthest from the line.
    const QRectF area = viewport.area().adjusted(2, 2, -2, -2);
    QRectF box({}, QSizeF(std::min(200.0, area.width() * 0.45), std::min(90.0, area.height() * 0.36)));
    const QRectF centers = area.adjusted(box.width() / 2, box.height() / 2, -box.width() / 2, -box.height() / 2);
    const auto clearance = [&](const QPointF& center) { return distanceToSegment(center, line); };
    box.moveCenter(std::ranges::max(
        {centers.topLeft(), centers.topRight(), centers.bottomLeft(), centers.bottomRight()}, {}, clearance));
    drawPlot(annotator, box);
}

void LineProfile::drawPlot(const AnnotationPainter& annotator, const QRectF& box) const {
    const AnnotationColors& colors = annotator.colors();
    annotator.polygon(box, faded(colors.faint, 0.5F), faded(colors.background, 0.92F));
    // Both would not fit beside a value in one line.
    const QPointF lastLine = box.bottomRight() - QPointF(6, 10);
    annotator.text(m_lengthNote.isEmpty() ? lastLine : box.topRight() + QPointF(-6, 10), Qt::AlignRight, m_length,
                   colors.measure);
    annotator.text(lastLine, Qt::AlignRight, m_lengthNote, colors.measure);

    Interval range{HUGE_VAL, -HUGE_VAL};
    for (const double value : m_values) {
        range = {std::fmin(range.low, value), std::fmax(range.high, value)};
    }
    if (range.width() < 0) {
        return;
    }
    annotator.text(box.topLeft() + QPointF(6, 10), Qt::AlignLeft, roughText(range.high), colors.faint);
    annotator.text(box.bottomLeft() + QPointF(6, -10), Qt::AlignLeft, roughText(range.low), colors.faint);
    const QRectF plot = box.adjusted(6, 20, -6, -20);
    QPolygonF curve;
    for (std::size_t index = 0; index < m_values.size(); ++index) {
        const double height = range.width() > 0 ? (m_values[index] - range.low) / range.width() : m_values[index] * 0;
        curve << QPointF(plot.left() +
                             plot.width() * static_cast<double>(index) / static_cast<double>(m_values.size() - 1),
                         plot.bottom() - height * plot.height());
    }
    annotator.curve(curve, colors.measure, 1.2);
}

} // namespace raysum
