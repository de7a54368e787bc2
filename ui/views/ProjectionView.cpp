#include "ui/views/ProjectionView.h"

#include "core/geometry/CircularGeometry.h"
#include "operations/scan/Slab.h"
#include "ui/display/Formatting.h"
#include "ui/model/ScanActions.h"

#include <cmath>

namespace raysum {

namespace {

constexpr double degreesPerPixel = 0.4;

/// The detector offset at the position t, level with a slice of a projection at an angle.
Vec3 offsetInSlice(const DisplayImage& image, double tMm, const Vec3& sliceCenterMm) {
    return asProjection(image.request)->circular().offsetInSlice(*image.view, tMm, sliceCenterMm);
}

} // namespace

Drag ProjectionView::pick(const QPointF& from) {
    const ResolvedScan& scan = session().scan();
    // A growing angle moves the near side towards higher columns, which should be the way the mouse goes.
    const ImagePlane turning = imagePlane(session().geometry(), RayProjectionRequest{scan.geometry()});
    const QPointF towardsHigherColumns =
        turning.transposed ? QPointF(1, turning.flippedY ? -1 : 1) : QPointF(turning.flippedX ? -1 : 1, 0);
    const auto turn = [=, this, startDeg = scan.angleDeg](const QPointF& to) {
        edit::setAngleInteractively(session(),
                                    startDeg + degreesPerPixel * QPointF::dotProduct(to - from, towardsHigherColumns));
    };
    return {turn, [this, clickedMm = viewport().positionMm(from)] { pickSlice(clickedMm); }};
}

void ProjectionView::pickSlice(const Vec3& clickedMm) const {
    if (displayImage() == nullptr) {
        return;
    }
    Vec3 positionMm = clickedMm;
    if (const std::optional<ViewGeometry>& view = displayImage()->view) {
        const Vec3& isocenterMm = asProjection(displayImage()->request)->circular().beam.isocenterMm;
        positionMm = view->pointOnRay(clickedMm, dot(isocenterMm, view->centralRay()));
    }
    if (showsSlicesEdgeOn()) {
        edit::goToSlice(session(),
                        std::llround(session().geometry().volumeToIndex(positionMm)[session().scan().rotationAxis]));
    } else if (const auto* along = std::get_if<AxisProjectionRequest>(&displayImage()->request)) {
        edit::pickExtremeVoxel(session(), *along, positionMm);
    }
}

QString ProjectionView::detailText() const {
    return directionText(session().volume(), displayImage()->request) +
           (displayImage()->masked ? tr(", selection only") : QString());
}

QString ProjectionView::quantityTitle() const {
    return quantityText(session().volume(), displayImage()->request);
}

bool ProjectionView::showsSlicesEdgeOn() const {
    const Axis rotationAxis = session().scan().rotationAxis;
    return displayImage()->layout.rows.direction[rotationAxis] != 0 ||
           displayImage()->layout.columns.direction == unitVector(rotationAxis);
}

void ProjectionView::drawAnnotations(const AnnotationPainter& annotator, const Viewport& viewport) const {
    const ViewerState& state = session().state();
    const ResolvedScan& scan = session().scan();
    if (showsSlicesEdgeOn()) {
        drawSlice(annotator, viewport);
    }
    const std::optional<ViewGeometry>& view = displayImage()->view;
    if (view && state.cursor.rayMm) {
        annotator.ring(viewport.project(offsetInSlice(*displayImage(), *state.cursor.rayMm,
                                                      sliceCenterMm(scan, session().volume()))),
                       annotator.colors().ray);
    }
    if (state.cursor.point) {
        const Vec3 pointMm = session().geometry().indexToVolume(*state.cursor.point);
        annotator.ring(viewport.project(view ? view->projectPoint(pointMm) : pointMm), annotator.colors().point);
    }
}

void ProjectionView::drawSlice(const AnnotationPainter& annotator, const Viewport& viewport) const {
    const ResolvedScan& scan = session().scan();
    const ImagePlane& layout = viewport.layout();
    const ImageAxis slices = voxelAxis(session().geometry(), scan.rotationAxis);
    const ImageAxis& along = layout.rows.direction[scan.rotationAxis] != 0 ? layout.columns : layout.rows;
    const std::optional<ViewGeometry>& view = displayImage()->view;
    const auto lineAt = [&](double index) {
        const Vec3 center = slices.mmAt(index) * slices.direction;
        const Vec3 level = view ? offsetInSlice(*displayImage(), 0, center) : center;
        return QLineF(viewport.project(level + along.mmAt(-0.5) * along.direction),
                      viewport.project(level + along.mmAt(static_cast<double>(along.count) - 0.5) * along.direction));
    };
    if (scan.sinogramSlices.count() > 1) {
        for (const std::int64_t edge : {scan.sinogramSlices.begin, scan.sinogramSlices.end}) {
            annotator.line(lineAt(static_cast<double>(edge) - 0.5), faded(annotator.colors().slice, 0.85F), 1,
                           Qt::DashLine);
        }
    }
    annotator.line(lineAt(static_cast<double>(scan.slice)), faded(annotator.colors().slice, 0.85F));
}

} // namespace raysum
