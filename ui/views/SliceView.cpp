#include "ui/views/SliceView.h"

#include "core/geometry/CircularGeometry.h"
#include "ui/display/Formatting.h"
#include "ui/model/DrawingActions.h"
#include "ui/model/ScanActions.h"
#include "ui/model/ViewPose.h"
#include "ui/views/Gestures.h"
#include "ui/views/SliceProfile.h"

#include <QPainterStateGuard>

#include <algorithm>
#include <cmath>

namespace raysum {
namespace {

constexpr int rayCount = 9;
constexpr double gripPixels = 6;

/// The screen position of the ray that ends at detector position t, at depth d.
QPointF rayPoint(const Viewport& viewport, const ViewGeometry& view, double tMm, double dMm) {
    return viewport.project(view.pointOnRay(tMm * normalized(view.u), dMm));
}

/// The part of a direction that lies in the slice.
Vec3 inSlice(Vec3 direction, Axis rotationAxis) {
    direction[rotationAxis] = 0;
    return direction;
}

/// Rays that are steeper than this point nowhere in the slice, and their slab has no edge there.
bool crossesSteeply(const ResolvedScan& scan) {
    return offPlaneDeg(scan.rayDirection, scan.rotationAxis) > 89;
}

} // namespace

std::optional<Slab> SliceView::visibleSlab() const {
    const ResolvedScan& scan = session().scan();
    return hasSlab(session().state().scan.direction) && !crossesSteeply(scan)
               ? std::optional(slabOf(scan, session().volume()))
               : std::nullopt;
}

double SliceView::depthMmAt(const Slab& slab, const Viewport& viewport, const QPointF& position) const {
    return dot(viewport.positionMm(position) + sliceCenterMm(session().scan(), session().volume()),
               slab.along.direction);
}

double Interval::* SliceView::slabEdgeAt(const QPointF& position) const {
    const std::optional<Slab> slab = visibleSlab();
    if (!slab) {
        return nullptr;
    }
    const double depthMm = depthMmAt(*slab, viewport(), position);
    const double depthPerMm = length(inSlice(slab->along.direction, session().scan().rotationAxis));
    double Interval::* edge = depthMm < slab->mm.middle() ? &Interval::low : &Interval::high;
    return std::abs(slab->mm.*edge - depthMm) / depthPerMm * viewport().pixelsPerMm() <= gripPixels ? edge : nullptr;
}

Qt::CursorShape SliceView::cursorAt(const QPointF& position) const {
    if (slabEdgeAt(position) == nullptr) {
        return Qt::CrossCursor;
    }
    const QLineF depth(viewport().project({}), viewport().project(visibleSlab()->along.direction));
    constexpr std::array cursors{Qt::SizeHorCursor, Qt::SizeBDiagCursor, Qt::SizeVerCursor, Qt::SizeFDiagCursor};
    return cursors.at(qRound(depth.angle() / 45) % cursors.size());
}

Drag SliceView::pick(const QPointF& from) {
    if (draws(session().tool()) && edit::canDraw(session())) {
        return gesture::draw(session(), *this, from);
    }
    if (session().tool() == Tool::Box) {
        return {[this, from, viewport = viewport()](const QPointF& to) {
                    edit::drawBox(session(), viewport.positionMm(from), viewport.positionMm(to));
                },
                [this] { session().change([](ViewerState& state) { state.selection.box.reset(); }); }};
    }
    if (double Interval::* edge = slabEdgeAt(from)) {
        const Slab slab = *visibleSlab();
        const double heldMm = edge == &Interval::low ? slab.mm.high : slab.mm.low;
        const auto move = [this, slab, heldMm, viewport = viewport()](const QPointF& to) {
            const Interval limits = slab.limitsMm();
            const double movedMm = std::clamp(depthMmAt(slab, viewport, to), limits.low, limits.high);
            edit::setSlab(session(), Interval{std::min(heldMm, movedMm), std::max(heldMm, movedMm)});
        };
        return {move, [] {}};
    }
    return gesture::movePoint(session(), *this, from);
}

QString SliceView::detailText() const {
    return directionText(session().volume(), displayImage()->request);
}

QString SliceView::quantityTitle(const Volume& volume, const ProjectionRequest& /*request*/) const {
    return volume.hounsfield ? tr("Hounsfield units") : tr("Value");
}

void SliceView::drawAnnotations(const AnnotationPainter& annotator, const Viewport& viewport) const {
    if (std::get<AxisProjectionRequest>(displayImage()->request).axis != session().scan().rotationAxis) {
        return; // The slice across the new axis is still on its way.
    }
    // Picked labels show themselves, and a tint would pass for an overlay's colour.
    const bool isTinted = session().state().selection.selects() || session().state().layers.labels.hidden;
    m_maskOverlay.draw(annotator, viewport, session().document().volume(), session().scan().sliceRequest(),
                       isTinted ? session().selection() : Selection());
    annotator.polygon(viewport.imageRect(), faded(annotator.colors().slice, 0.45F));
    const bool offPlane = isOffPlane(session().scan());
    if (!offPlane && session().scan().beam.kind != BeamKind::Parallel) {
        drawFan(annotator, viewport);
    } else if (!offPlane || !crossesSteeply(session().scan())) {
        drawRays(annotator, viewport);
    }
    if (!offPlane) {
        drawProfile(annotator, viewport);
    }
    drawSlab(annotator, viewport);
    drawCursor(annotator, viewport);
    if (const auto& box = session().state().selection.box) {
        const auto [least, greatest] = cornersMm(session().geometry(), *box);
        const QRectF outline = QRectF(viewport.project(least), viewport.project(greatest)).normalized();
        const auto [u, v] = planeAxes(session().scan().rotationAxis);
        const QPolygonF edges(outline);
        annotator.curve(edges, faded(Qt::black, 0.6F), 3.5);
        annotator.curve(edges, annotator.colors().measure, 1.5);
        annotator.label(outline.topLeft() + QPointF(6, 4), Qt::AlignLeft | Qt::AlignTop,
                        QString("%1 × %2").arg((*box)[u].count()).arg((*box)[v].count()), annotator.colors().measure);
    }
}

void SliceView::drawSlab(const AnnotationPainter& annotator, const Viewport& viewport) const {
    const std::optional<Slab> slab = visibleSlab();
    if (!slab) {
        return;
    }
    const ResolvedScan& scan = session().scan();
    const Vec3 depth = inSlice(slab->along.direction, scan.rotationAxis);
    const double centerDepthMm = dot(sliceCenterMm(scan, session().volume()), slab->along.direction);
    const Vec3 reach = std::hypot(viewport.layout().columns.lengthMm(), viewport.layout().rows.lengthMm()) *
                       cross(normalized(depth), unitVector(scan.rotationAxis));
    const auto edgeAt = [&](double mm) {
        const Vec3 middle = (mm - centerDepthMm) / dot(depth, depth) * depth;
        return QLineF(viewport.project(middle - reach), viewport.project(middle + reach));
    };
    const QLineF near = edgeAt(slab->mm.low);
    const QLineF far = edgeAt(slab->mm.high);
    const QPainterStateGuard guard(&annotator.painter());
    annotator.painter().setClipRect(viewport.visibleRect().adjusted(-2, -2, 2, 2), Qt::IntersectClip);
    annotator.polygon(QPolygonF({near.p1(), near.p2(), far.p2(), far.p1()}), Qt::transparent,
                      faded(annotator.colors().slab, 0.13F));
    for (const QLineF& edge : {near, far}) {
        const QPointF halfGrip = (edge.p2() - edge.p1()) / edge.length() * 12;
        annotator.line(edge, annotator.colors().slab, 1.2);
        annotator.line({edge.center() - halfGrip, edge.center() + halfGrip}, annotator.colors().slab, 4);
    }
}

void SliceView::drawCursor(const AnnotationPainter& annotator, const Viewport& viewport) const {
    const ViewerState& state = session().state();
    const ResolvedScan& scan = session().scan();
    const double edgeMm = reachMm(viewport.layout(), depthDirection(scan.rotationAxis, scan.angleDeg));
    const double endMm = edgeMm + marginMm(viewport);
    if (state.cursor.rayMm && !isOffPlane(scan)) {
        annotator.arrow(
            {rayPoint(viewport, session().sinogramView(), *state.cursor.rayMm,
                      session().sinogramView().diverges() ? session().sinogramView().sourceDepthMm() : -endMm),
             rayPoint(viewport, session().sinogramView(), *state.cursor.rayMm, endMm)},
            annotator.colors().ray, 2);
    }
    if (state.cursor.point) {
        const Vec3 pointMm = session().geometry().indexToVolume(*state.cursor.point);
        const double tMm = dot(session().sinogramView().projectPoint(pointMm), normalized(session().sinogramView().u));
        if (!isOffPlane(scan)) {
            annotator.line({viewport.project(pointMm), rayPoint(viewport, session().sinogramView(), tMm, endMm)},
                           faded(annotator.colors().point, 0.8F), 1, Qt::DashLine);
        }
        annotator.ring(viewport.project(pointMm), annotator.colors().point);
    }
}

void SliceView::drawFan(const AnnotationPainter& annotator, const Viewport& viewport) const {
    const ResolvedScan& scan = session().scan();
    const ViewGeometry view = session().sinogramView();
    const double edgeMm = reachMm(viewport.layout(), depthDirection(scan.rotationAxis, scan.angleDeg));
    const QPointF source = rayPoint(viewport, view, 0, view.sourceDepthMm());
    for (int ray = 0; ray < rayCount; ++ray) {
        const double column = (ray + 0.5) / rayCount * static_cast<double>(scan.detector.columnCount) - 0.5;
        annotator.line({source, rayPoint(viewport, view, scan.detector.positionMm(column), edgeMm)},
                       faded(annotator.colors().ray, 0.4F));
    }
    const QPointF isocenter = viewport.project(scan.beam.isocenterMm);
    for (const QPointF arm : {QPointF(5, 0), QPointF(0, 5)}) {
        annotator.line({isocenter - arm, isocenter + arm}, annotator.colors().ray, 1.5);
    }
    // A source beyond the view is named where its central ray comes in.
    const QRectF inner = viewport.area().adjusted(56, 4, -56, -4);
    if (viewport.area().contains(source)) {
        annotator.dot(source, annotator.colors().ray);
    } else if (inner.contains(isocenter)) {
        const QPointF way = source - isocenter;
        const double share =
            std::min(std::abs((way.x() > 0 ? inner.right() : inner.left()) - isocenter.x()) / std::abs(way.x()),
                     std::abs((way.y() > 0 ? inner.bottom() : inner.top()) - isocenter.y()) / std::abs(way.y()));
        const QString text = tr("source, %1").arg(lengthText(scan.beam.sourceMm, true));
        annotator.label(annotator.clearOfLetters(viewport, isocenter + share * way, text), Qt::AlignCenter, text,
                        annotator.colors().ray);
    }
}

void SliceView::drawRays(const AnnotationPainter& annotator, const Viewport& viewport) const {
    const ResolvedScan& scan = session().scan();
    const double halfWidthMm = reachMm(viewport.layout(), detectorDirection(scan.rotationAxis, scan.angleDeg));
    const double edgeMm = reachMm(viewport.layout(), depthDirection(scan.rotationAxis, scan.angleDeg));
    const double arrowMm = marginMm(viewport);
    const double slant = std::abs(rotation(2 * scan.angleDeg).sin);
    const ViewGeometry view =
        CircularGeometry{.rotationAxis = scan.rotationAxis}.viewAt(scan.angleDeg, session().geometry());
    // Rays that only cross the slice get a faint arrow for the way that they head.
    const bool offPlane = isOffPlane(scan);
    for (int ray = 0; ray < rayCount; ++ray) {
        const double fraction = (ray + 0.5) / rayCount * 2 - 1;
        const auto at = [&](double dMm) { return rayPoint(viewport, view, fraction * halfWidthMm, dMm); };
        // In a straight row, the outer arrows would leave the view at a slant.
        const double startMm = -edgeMm * std::sqrt(1 - std::pow(fraction * slant, 2));
        annotator.arrow({at(startMm - 0.85 * arrowMm), at(startMm - 0.1 * arrowMm)},
                        faded(annotator.colors().ray, offPlane ? 0.4F : 1));
        if (!offPlane) {
            annotator.line({at(startMm), at(edgeMm)}, faded(annotator.colors().ray, 0.2F));
        }
    }
}

void SliceView::drawProfile(const AnnotationPainter& annotator, const Viewport& viewport) const {
    const DisplayImage* profile = session().images().displayImage(ImageRole::Profile);
    const DisplayImage* sinogram = session().images().displayImage(ImageRole::Sinogram);
    if (profile == nullptr || sinogram == nullptr) {
        return;
    }
    // Scaled like the sinogram, so that heights compare between angles.
    const Interval range = sinogram->valueSample->range();
    const auto& request = std::get<RayProjectionRequest>(profile->request);
    const CircularGeometry& geometry = request.circular();
    std::vector<double> heights(profile->pixels.width);
    for (std::size_t index = 0; index < heights.size(); ++index) {
        const double value = profile->pixels.data.get()[index];
        const double fraction =
            (request.reduction.mode == ProjectionMode::Xray ? range.high - value : value - range.low) / range.width();
        heights[index] = fraction > 0 ? std::min(fraction, 1.05) : 0;
    }
    drawSliceProfile(annotator, viewport, geometry.viewAt(geometry.anglesDeg.front(), session().geometry()),
                     geometry.detector, heights);
}

} // namespace raysum
