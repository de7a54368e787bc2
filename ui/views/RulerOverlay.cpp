#include "ui/views/RulerOverlay.h"

#include "core/NumberText.h"
#include "ui/display/CursorProbe.h"
#include "ui/display/Formatting.h"
#include "ui/display/Magnification.h"
#include "ui/views/DistanceToSegment.h"

#include <QPainterStateGuard>
#include <QtMath>

#include <algorithm>
#include <cmath>

namespace raysum {
namespace {

constexpr double rulerReach = 7;
constexpr double rulerWidth = 1.4;

QPolygonF pointsOnScreen(const Viewport& viewport, const Ruler& ruler) {
    QPolygonF points;
    for (const Ruler::Point& point : ruler.points) {
        points << viewport.toScreen({point.column, point.row});
    }
    return points;
}

Ruler::Point rulerPointAt(const Viewport& viewport, const QPointF& position) {
    const QPointF data = viewport.toData(position);
    return {toTenths(data.x()), toTenths(data.y())};
}

/// A point outside the view could not be taken hold of again.
QPointF keptInView(const Viewport& viewport, const QPointF& position) {
    const QRectF area = viewport.area();
    return {std::max(area.left(), std::min(position.x(), area.right())),
            std::max(area.top(), std::min(position.y(), area.bottom()))};
}

/// Counted as QLineF::angle() does.
QPointF directionAt(double angleDeg) {
    return QLineF::fromPolar(1, angleDeg).p2();
}

/// The lines of a ruler, and the direction in which its text stands off from an anchor.
struct RulerShape {
    QList<QLineF> lines;
    QPolygonF arc;
    QPointF anchor;
    QPointF away;
};

RulerShape lengthShape(const QLineF& line) {
    QPointF normal = directionAt(line.angle() + 90);
    normal *= normal.y() > 0 ? -1 : 1;
    const auto tick = [&](const QPointF& end) { return QLineF(end - 4 * normal, end + 4 * normal); };
    return {.lines = {line, tick(line.p1()), tick(line.p2())}, .anchor = line.center(), .away = normal};
}

RulerShape angleShape(const QLineF& first, const QLineF& second) {
    constexpr int arcSteps = 24;
    const double spanDeg = std::remainder(second.angle() - first.angle(), 360);
    const double radius = std::min({22.0, first.length() / 2, second.length() / 2});
    // The text stands behind the vertex, since a narrow angle has no room for it.
    RulerShape shape{.lines = {first, second}, .anchor = first.p1(), .away = -directionAt(first.angle() + spanDeg / 2)};
    for (int step = 0; step <= arcSteps; ++step) {
        shape.arc << first.p1() + radius * directionAt(first.angle() + spanDeg * step / arcSteps);
    }
    return shape;
}

void drawRuler(const AnnotationPainter& annotator, const QRectF& area, const QPolygonF& points, const QString& text) {
    const RulerShape shape = points.size() == 2 ? lengthShape({points[0], points[1]})
                                                : angleShape({points[1], points[0]}, {points[1], points[2]});
    const QColor color = annotator.colors().measure;
    for (const QLineF& line : shape.lines) {
        annotator.line(line, faded(Qt::black, 0.5F), 3);
    }
    for (const QLineF& line : shape.lines) {
        annotator.line(line, color, rulerWidth);
    }
    annotator.curve(shape.arc, color, 1);
    if (!area.adjusted(-1, -1, 1, 1).contains(shape.anchor)) {
        return;
    }
    const QFontMetricsF metrics(annotator.painter().font());
    const QPointF half(metrics.horizontalAdvance(text) / 2 + 4, metrics.height() / 2 + 1);
    const double offset = 5 + std::abs(shape.away.x()) * half.x() + std::abs(shape.away.y()) * half.y();
    const QPointF center = shape.anchor + offset * shape.away;
    annotator.label({std::max(area.left() + half.x(), std::min(center.x(), area.right() - half.x())),
                     std::max(area.top() + half.y(), std::min(center.y(), area.bottom() - half.y()))},
                    Qt::AlignCenter, text, color);
}

} // namespace

QString rulerText(const DisplayImage& image, const Ruler& ruler) {
    const std::optional<QPointF> magnification = magnificationOf(image);
    const QPointF factors = magnification.value_or(QPointF(1, 1));
    const auto stepsTo = [&](const Ruler::Point& end) {
        const Ruler::Point& from = ruler.points.at(1);
        return QPointF((end.column - from.column) / factors.x(), (end.row - from.row) / factors.y());
    };
    if (!ruler.isAngle()) {
        const QString length = distanceText(image, {}, stepsTo(ruler.points.front()));
        return magnification ? QObject::tr("%1 at the isocentre").arg(length) : length;
    }
    const auto armDeg = [&](const Ruler::Point& end) {
        const QPointF steps = stepsTo(end);
        return qRadiansToDegrees(
            std::atan2(steps.y() * image.layout.rows.stepMm, steps.x() * image.layout.columns.stepMm));
    };
    return angleText(std::abs(std::remainder(armDeg(ruler.points.back()) - armDeg(ruler.points.front()), 360)));
}

std::span<const Ruler> RulerOverlay::rulers() const {
    const auto& all = m_session.state().views.rulers;
    const auto found = all.find(m_view);
    return found != all.end() ? std::span(found->second) : std::span<const Ruler>();
}

void RulerOverlay::draw(const AnnotationPainter& annotator, const Viewport& viewport, const DisplayImage& image,
                        const RenderTarget& target) const {
    if (rulers().empty()) {
        return;
    }
    const QPainterStateGuard guard(&annotator.painter());
    annotator.painter().setClipRect(viewport.area());
    for (const Ruler& ruler : rulers()) {
        drawRuler(annotator, viewport.area(), pointsOnScreen(viewport, ruler), rulerText(image, ruler));
    }
    if (!target.exported && m_session.activeView() == m_view) {
        for (const QPointF& point : pointsOnScreen(viewport, rulers()[selected()])) {
            annotator.ring(point, annotator.colors().measure);
        }
    }
}

std::optional<RulerOverlay::Hit> RulerOverlay::hitAt(const Viewport& viewport, const QPointF& position) const {
    const Tool tool = m_session.tool();
    if (tool != Tool::Pick && tool != Tool::Ruler && tool != Tool::Angle) {
        return std::nullopt;
    }
    std::optional<Hit> onPoint;
    std::optional<Hit> onLine;
    double nearest = rulerReach;
    for (std::size_t index = 0; index < rulers().size(); ++index) {
        const QPolygonF points = pointsOnScreen(viewport, rulers()[index]);
        for (qsizetype point = 0; point < points.size(); ++point) {
            if (const double distance = QLineF(position, points[point]).length(); distance <= nearest) {
                nearest = distance;
                onPoint = Hit{index, static_cast<std::size_t>(point)};
            }
            if (point > 0 && distanceToSegment(position, {points[point - 1], points[point]}) <= rulerReach / 2) {
                onLine = Hit{index};
            }
        }
    }
    return onPoint ? onPoint : onLine;
}

bool RulerOverlay::isAt(const Viewport& viewport, const QPointF& position) const {
    return hitAt(viewport, position).has_value();
}

std::optional<Drag> RulerOverlay::dragFor(const Viewport& viewport, const QPointF& from) {
    if (const std::optional<Hit> hit = hitAt(viewport, from)) {
        return moveDrag(viewport, from, *hit);
    }
    const Tool tool = m_session.tool();
    if (tool == Tool::Angle && !viewport.layout().spatial) {
        m_session.report(Severity::Note,
                         QObject::tr("A sinogram's rows are not lengths, so it has no angles to measure"));
        return Drag();
    }
    if (tool == Tool::Ruler || tool == Tool::Angle) {
        return addDrag(viewport, from, tool == Tool::Angle);
    }
    return std::nullopt;
}

Drag RulerOverlay::moveDrag(const Viewport& viewport, const QPointF& from, const Hit& hit) {
    m_selected = hit.ruler;
    const auto move = [this, viewport, from, hit, start = rulers()[hit.ruler]](const QPointF& to) {
        Ruler ruler = start;
        if (hit.point) {
            ruler.points[*hit.point] = rulerPointAt(viewport, keptInView(viewport, to));
        } else {
            // One rounded shift for all points, so that the length stays.
            const QPointF shift = viewport.toData(keptInView(viewport, to)) - viewport.toData(from);
            for (Ruler::Point& point : ruler.points) {
                point = {toTenths(point.column + toTenths(shift.x())), toTenths(point.row + toTenths(shift.y()))};
            }
        }
        put(ruler);
    };
    return {move, [] {}};
}

Drag RulerOverlay::addDrag(const Viewport& viewport, const QPointF& from, bool isAngle) {
    m_selected = rulers().size();
    const auto move = [this, viewport, from, isAngle](const QPointF& to) {
        const QPointF end = keptInView(viewport, to);
        Ruler ruler{{rulerPointAt(viewport, from), rulerPointAt(viewport, end)}};
        if (isAngle) { // The other arm starts level.
            const QPointF level = from + QPointF(std::copysign(QLineF(from, end).length(), end.x() - from.x()), 0);
            ruler.points.insert(ruler.points.begin(), rulerPointAt(viewport, keptInView(viewport, level)));
        }
        put(ruler);
    };
    return {move, [] {}};
}

void RulerOverlay::put(const Ruler& ruler) {
    m_session.change([&](ViewerState& state) {
        std::vector<Ruler>& ofView = state.views.rulers[m_view];
        m_selected = std::min(m_selected, ofView.size());
        ofView.resize(std::max(ofView.size(), m_selected + 1));
        ofView[m_selected] = ruler;
    });
}

void RulerOverlay::deleteSelected() {
    if (rulers().empty()) {
        return;
    }
    m_session.change([this](ViewerState& state) {
        std::vector<Ruler>& ofView = state.views.rulers[m_view];
        ofView.erase(ofView.begin() + static_cast<std::ptrdiff_t>(selected()));
        if (ofView.empty()) {
            state.views.rulers.erase(m_view);
        }
    });
}

} // namespace raysum
