#include "ui/views/SinogramView.h"

#include "core/geometry/CircularGeometry.h"
#include "operations/scan/Slab.h"
#include "ui/display/Formatting.h"
#include "ui/model/Playback.h"
#include "ui/model/PlaybackAngles.h"
#include "ui/model/ScanActions.h"
#include "ui/model/ViewPose.h"

#include <algorithm>
#include <cmath>

namespace raysum {
namespace {

struct AngleTick {
    double row;
    double angleDeg;
};

bool isEvenlySpaced(const std::vector<double>& anglesDeg) {
    const double stepDeg = anglesDeg.size() > 1 ? anglesDeg[1] - anglesDeg[0] : 0;
    const auto uneven = [&](double a, double b) { return std::abs(b - a - stepDeg) > std::abs(stepDeg) * 1e-3; };
    return stepDeg != 0 && std::ranges::adjacent_find(anglesDeg, uneven) == anglesDeg.end();
}

/// Round angles for an even sweep, and otherwise the angles of some of the rows.
std::vector<AngleTick> angleTicks(const std::vector<double>& anglesDeg, const Interval& rows, int mostCount) {
    std::vector<AngleTick> ticks;
    if (!isEvenlySpaced(anglesDeg)) {
        for (const double row : roundValues(rows, mostCount)) {
            if (row >= 0 && row == std::floor(row) && row < static_cast<double>(anglesDeg.size())) {
                ticks.push_back({row, anglesDeg[static_cast<std::size_t>(row)]});
            }
        }
        return ticks;
    }
    const double perRow = anglesDeg[1] - anglesDeg[0];
    const auto [low, high] = std::minmax({anglesDeg[0] + rows.low * perRow, anglesDeg[0] + rows.high * perRow});
    const double least = (high - low) / mostCount;
    constexpr std::array partsOfATurn{15.0, 30.0, 45.0, 90.0, 180.0, 360.0};
    const auto* part = std::ranges::lower_bound(partsOfATurn, least);
    const double stepDeg = least > 10 && part != partsOfATurn.end() ? *part : roundStep(least);
    for (int index = 0; index <= mostCount; ++index) {
        if (const double angleDeg = (std::ceil(low / stepDeg) + index) * stepDeg; angleDeg <= high) {
            ticks.push_back({(angleDeg - anglesDeg[0]) / perRow, angleDeg});
        }
    }
    return ticks;
}

} // namespace

Drag SinogramView::pick(const QPointF& /*from*/) {
    return {[this, viewport = viewport(), sinogram = trajectory()](const QPointF& to) {
        const QPointF data = viewport.toData(to);
        const auto row = std::clamp<std::int64_t>(std::llround(data.y()), 0, std::ssize(sinogram.anglesDeg) - 1);
        const double column = std::clamp(data.x(), 0.0, static_cast<double>(sinogram.detector.columnCount - 1));
        // A scan's stripe is one whole column.
        edit::pickRay(session(), sinogram.anglesDeg[row],
                      sinogram.detector.positionMm(session().showsScan() ? std::round(column) : column));
    }};
}

QString SinogramView::detailText() const {
    const std::size_t count = trajectory().anglesDeg.size();
    const bool ofCone = trajectory().beam.kind == BeamKind::Cone;
    return (ofCone ? tr("detector row %1").arg(request().rows.begin)
                   : slicesText(trajectory().rotationAxis, request().rows)) +
           (count == 1 ? tr(", 1 angle") : tr(", %1 angles").arg(count)) +
           (displayImage()->masked ? tr(", selection only") : QString());
}

QString SinogramView::quantityTitle(const Volume& volume, const ProjectionRequest& request) const {
    return quantityText(volume, request);
}

void SinogramView::drawAnnotations(const AnnotationPainter& annotator, const Viewport& viewport) const {
    const ResolvedScan& scan = session().scan();
    if (!isOffPlane(scan)) {
        drawAngle(annotator, viewport);
    }
    if (session().state().cursor.point) {
        drawPointCurve(annotator, viewport);
    }
    if (isOffPlane(scan)) {
        const QPointF top(viewport.area().center().x(), viewport.area().top() + 6);
        annotator.label(
            top, Qt::AlignHCenter | Qt::AlignTop,
            tr("The view is %1 off this plane").arg(angleText(offPlaneDeg(scan.rayDirection, scan.rotationAxis))),
            annotator.colors().ray);
    }
}

void SinogramView::drawPointCurve(const AnnotationPainter& annotator, const Viewport& viewport) const {
    const Vec3 pointMm = session().geometry().indexToVolume(*session().state().cursor.point);
    const std::vector<double>& anglesDeg = trajectory().anglesDeg;
    const auto atRow = [&](std::int64_t row) {
        const ViewGeometry view = trajectory().viewAt(anglesDeg[row], session().geometry());
        const double tMm = dot(view.projectPoint(pointMm), normalized(view.u));
        return viewport.toScreen({trajectory().detector.columnAt(tMm), static_cast<double>(row)});
    };
    const auto stride = std::max<std::int64_t>(1, std::ssize(anglesDeg) / qCeil(viewport.imageRect().height()));
    QPolygonF curve;
    for (std::int64_t row = 0; row < std::ssize(anglesDeg); row += stride) {
        curve << atRow(row);
    }
    annotator.curve(curve, annotator.colors().point, 1.6);
    if (const SinogramRow row = nearestSinogramRow(anglesDeg, session().scan().angleDeg);
        row.covered && !isOffPlane(session().scan()) &&
        (!row.opposite || trajectory().beam.kind == BeamKind::Parallel)) {
        annotator.ring(atRow(row.index), annotator.colors().point);
    }
}

void SinogramView::drawAngle(const AnnotationPainter& annotator, const Viewport& viewport) const {
    const SinogramRow row = nearestSinogramRow(trajectory().anglesDeg, session().scan().angleDeg);
    if (!row.covered || (row.opposite && trajectory().beam.kind != BeamKind::Parallel)) {
        return;
    }
    QRectF rest = viewport.imageRect();
    if (session().isPlaying() && PlaybackAngles(session()).followsSinogram()) {
        rest.setTop(viewport.toScreen({0, static_cast<double>(row.index) + 0.5}).y());
        annotator.painter().fillRect(rest, faded(annotator.colors().background, 0.93F));
    }
    const double y = viewport.toScreen({0, static_cast<double>(row.index)}).y();
    annotator.line({rest.left(), y, rest.right(), y}, annotator.colors().ray, 1.3,
                   row.opposite ? Qt::DashLine : Qt::SolidLine);
    if (const auto& rayMm = session().state().cursor.rayMm) {
        const double column = trajectory().detector.columnAt(row.opposite ? -*rayMm : *rayMm);
        annotator.ring({viewport.toScreen({column, 0}).x(), y}, annotator.colors().ray);
    }
}

void SinogramView::drawScales(const AnnotationPainter& annotator, const Viewport& viewport) const {
    if (annotator.shows(Annotation::ScaleBar)) {
        drawAngleTicks(annotator, viewport);
        drawDetectorTicks(annotator, viewport);
    }
}

void SinogramView::drawAngleTicks(const AnnotationPainter& annotator, const Viewport& viewport) const {
    const QRectF frame = viewport.visibleRect();
    const Interval rows{viewport.toData(frame.topLeft()).y(), viewport.toData(frame.bottomLeft()).y()};
    const int mostCount = std::max(2, static_cast<int>(frame.height() / 38));
    for (const auto& [row, angleDeg] : angleTicks(trajectory().anglesDeg, rows, mostCount)) {
        const double y = viewport.toScreen({0, row}).y();
        annotator.line({frame.left() - 4, y, frame.left(), y}, annotator.colors().faint);
        annotator.text({frame.left() - 7, y}, Qt::AlignRight, tickText(std::round(angleDeg * 100) / 100, 0) + "°",
                       annotator.colors().faint);
    }
}

void SinogramView::drawDetectorTicks(const AnnotationPainter& annotator, const Viewport& viewport) const {
    const QRectF frame = viewport.visibleRect();
    const ImageAxis& columns = viewport.layout().columns;
    const Interval spanMm{columns.mmAt(viewport.toData(frame.topLeft()).x()),
                          columns.mmAt(viewport.toData(frame.topRight()).x())};
    const LengthUnit unit = lengthUnit(std::max(-spanMm.low, spanMm.high) / 2, columns.calibrated);
    const int mostCount = std::max(2, static_cast<int>(frame.width() / 52));
    for (const double tMm : roundValues(spanMm, mostCount)) {
        const double x = viewport.toScreen({columns.indexAt(tMm), 0}).x();
        annotator.line({x, frame.bottom(), x, frame.bottom() + 4}, annotator.colors().faint);
        annotator.text({x, frame.bottom() + 14}, Qt::AlignCenter, tickText(tMm / unit.mm, 0), annotator.colors().faint);
    }
    annotator.text({frame.right() + 24, frame.bottom() + 14}, Qt::AlignLeft, "t, " + unit.name,
                   annotator.colors().faint);
}

} // namespace raysum
