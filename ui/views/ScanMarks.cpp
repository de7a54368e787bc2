#include "ui/views/ScanMarks.h"

#include "core/NumberText.h"
#include "operations/reconstruction/ScanPlan.h"
#include "ui/display/Formatting.h"
#include "ui/model/DirectionActions.h"
#include "ui/model/MeasuredActions.h"

#include <cmath>

namespace raysum {
namespace {

const LayerImage& shownOfScan(const Session& session, ViewName view) {
    return session.images().layerImages(imageRoleOf(view)).front();
}

QString stageText(ScanStage stage) {
    return QStringList{View::tr("raw"), View::tr("corrected"), View::tr("without stripes")}.at(static_cast<int>(stage));
}

QString scanSliceText(const LayerImage& shown) {
    const ScanImageKey& key = *shown.request.ofScan;
    const QString place = View::tr("row %1, axis at %2").arg(key.row).arg(key.axisColumn, 0, 'f', 2);
    const bool isCone = key.rays.beam.kind == BeamKind::Cone;
    const std::optional<ReconstructionInfo>& info = shown.image.reconstructionInfo;
    if (!info) {
        return place + (isCone ? ", FDK, " : ", ") + filterNames().at(static_cast<int>(key.filter));
    }
    return (isCone ? View::tr("SIRT of the row as a fan, %1 of %2, %3, residual %4")
                   : View::tr("SIRT %1 of %2, %3, residual %4"))
        .arg(info->iterationCount)
        .arg(key.method.iterations)
        .arg(place)
        .arg(info->residual, 0, 'g', 2);
}

/// All rays of one column touch a circle about the axis.
void drawStripeRing(const AnnotationPainter& annotator, const Viewport& viewport, const Beam& beam, double tMm) {
    const double radiusMm = beam.kind == BeamKind::Parallel
                                ? std::abs(tMm)
                                : beam.sourceMm * std::abs(tMm) / std::hypot(tMm, beam.sourceMm + beam.detectorMm);
    const double radius = radiusMm * viewport.pixelsPerMm();
    // In long gaps, so that the ring itself shows between the dashes.
    QPen pen(annotator.colors().ray, 1.3);
    pen.setDashPattern({4, 8});
    annotator.painter().setPen(pen);
    annotator.painter().setBrush(Qt::NoBrush);
    annotator.painter().drawEllipse(viewport.project({}), radius, radius);
}

} // namespace

QString scanDetailText(const Session& session, ViewName view) {
    const LayerImage& shown = shownOfScan(session, view);
    const ScanImageKey& key = *shown.request.ofScan;
    if (view == ViewName::Slice) {
        return scanSliceText(shown);
    }
    const std::vector<double>& anglesDeg = std::get<RayProjectionRequest>(shown.image.request).circular().anglesDeg;
    if (view == ViewName::Sinogram) {
        return View::tr("row %1, %2 angles, %3").arg(key.row).arg(anglesDeg.size()).arg(stageText(key.stage));
    }
    return View::tr("view %1 at %2, %3").arg(key.view).arg(angleText(anglesDeg.front()), stageText(key.stage)) +
           (shown.image.layout.spatial ? QString() : View::tr(", stretched in height"));
}

QString scanQuantityTitle(const Session& session, ViewName view) {
    const LayerImage& shown = shownOfScan(session, view);
    const ScanImageKey& key = *shown.request.ofScan;
    // Values that are taken as they are may be in any unit.
    const QString quantity =
        shown.request.plan->correction.takesLogarithm ? View::tr("Attenuation") : View::tr("Value");
    if (view != ViewName::Slice) {
        return key.stage == ScanStage::Raw ? View::tr("Measured value") : quantity;
    }
    if (key.filter == FilterType::None) {
        return View::tr("Value");
    }
    return (shown.image.layout.columns.calibrated ? View::tr("%1 per mm") : View::tr("%1 per pixel")).arg(quantity);
}

void drawScanMarks(const AnnotationPainter& annotator, const Viewport& viewport, const Session& session,
                   ViewName view) {
    const std::optional<double>& rayMm = session.state().cursor.rayMm;
    if (view == ViewName::Projection) {
        const QLineF axis = axisLine(session, viewport);
        annotator.line(axis, faded(Qt::black, 0.5F), 3);
        annotator.line(axis, annotator.colors().slab, 1.3);
        annotator.label(axis.p1() + QPointF(8, 4), Qt::AlignLeft | Qt::AlignTop,
                        View::tr("axis %1").arg(session.scan().detector.axisColumn(), 0, 'f', 2),
                        annotator.colors().slab);
    } else if (rayMm && view == ViewName::Sinogram) {
        const double x = viewport.toScreen({session.scan().detector.columnAt(*rayMm), 0}).x();
        const QRectF frame = viewport.visibleRect();
        constexpr double length = 14; // A whole line would hide the stripe.
        annotator.arrow({x, frame.top(), x, frame.top() + length}, annotator.colors().ray, 1.5);
        annotator.arrow({x, frame.bottom(), x, frame.bottom() - length}, annotator.colors().ray, 1.5);
    } else if (rayMm) {
        drawStripeRing(annotator, viewport, session.scan().beam, *rayMm);
    }
}

QLineF axisLine(const Session& session, const Viewport& viewport) {
    const ScanPlan& plan = *session.measuredScan().plan;
    const ScanGeometry& geometry = plan.geometry;
    const auto [cos, sin] = rotation(plan.tiltDeg);
    const double columnsPerRow = sin / cos * geometry.rowPitchMm / geometry.detector.pitchMm;
    const auto levelWith = [&](const QPointF& onScreen) {
        const double row = viewport.toData(onScreen).y();
        return viewport.toScreen({geometry.detector.axisColumn() + (row - geometry.middleRow()) * columnsPerRow, row});
    };
    return {levelWith(viewport.area().topLeft()), levelWith(viewport.area().bottomLeft())};
}

bool gripsAxis(const Session& session, const Viewport& viewport, const QPointF& position) {
    constexpr double reachPixels = 8;
    const QLineF axis = axisLine(session, viewport);
    return std::abs(axis.pointAt((position.y() - axis.y1()) / axis.dy()).x() - position.x()) <= reachPixels;
}

Drag gesture::moveAxis(Session& session, const Viewport& viewport, const QPointF& from, bool fine) {
    const double columnsPerPixel = static_cast<double>(viewport.layout().columns.count) / viewport.imageRect().width();
    return {[&session, from, start = session.scan().detector.axisColumn(),
             rate = fine ? std::min(columnsPerPixel, 0.1) : columnsPerPixel](const QPointF& to) {
        edit::setAxisColumn(session, start + toTenths((to.x() - from.x()) * rate));
    }};
}

Drag gesture::stepAngle(Session& session, const QPointF& from) {
    constexpr double turnDegPerPixel = 0.4;
    return {[&session, from, startDeg = session.scan().angleDeg](const QPointF& to) {
        edit::setAngle(session, toTenths(wrappedDeg(startDeg + (to.x() - from.x()) * turnDegPerPixel)));
    }};
}

} // namespace raysum
