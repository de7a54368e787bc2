#include "ui/views/ProjectionView.h"

#include "core/geometry/AlignedGeometry.h"
#include "operations/scan/Slab.h"
#include "ui/display/Formatting.h"
#include "ui/model/ScanActions.h"

#include <cmath>

namespace raysum {

namespace {

constexpr double degreesPerPixel = 0.4;

/// The voxel of a ray along an axis that stands out most in the projection: the least for a minimum, else the greatest.
Vec3 extremeVoxelOnRay(const Volume& volume, const AxisProjectionRequest& request, Vec3 voxel) {
    std::int64_t start = 0;
    for (const Axis axis : {planeAxes(request.axis).u, planeAxes(request.axis).v}) {
        start +=
            std::clamp<std::int64_t>(std::llround(voxel[axis]), 0, volume.size()[axis] - 1) * volume.strides()[axis];
    }
    const double sign = (request.reduction.mode == ProjectionMode::Min ? -1 : 1) * volume.rescale.slope;
    double best = -HUGE_VAL;
    for (std::int64_t index = request.slab.begin; index < request.slab.end; ++index) {
        const double value = sign * volume.voxels.valueAt(start + index * volume.strides()[request.axis]);
        if (std::isfinite(value) && value > best) {
            best = value;
            voxel[request.axis] = static_cast<double>(index);
        }
    }
    return voxel;
}

} // namespace

Drag ProjectionView::pick(const QPointF& from) {
    const ResolvedScan& scan = session().scan();
    // A growing angle moves the near side towards higher bins, which should be the way the hand goes.
    const ImagePlane turning = imagePlane(session().geometry(), ViewRequest{scan.rotationAxis, 0, scan.detector});
    const QPointF towardsHigherBins =
        turning.transposed ? QPointF(1, turning.flippedY ? -1 : 1) : QPointF(turning.flippedX ? -1 : 1, 0);
    const auto turn = [=, this, startDeg = scan.angleDeg](const QPointF& to) {
        edit::setAngleInteractively(session(),
                                    startDeg + degreesPerPixel * QPointF::dotProduct(to - from, towardsHigherBins));
    };
    return {turn, [this, clickedMm = viewport().positionMm(from)] { pickSlice(clickedMm); }};
}

void ProjectionView::pickSlice(const Vec3& clickedMm) const {
    if (displayImage() == nullptr) {
        return;
    }
    const Volume& volume = session().volume();
    const std::optional<Gantry> gantry = gantryOf(displayImage()->request);
    const Vec3 voxel =
        volume.geometry.volumeToIndex(gantry ? gantry->onRay(clickedMm, gantry->isocenterDepthMm()) : clickedMm);
    if (showsSlicesEdgeOn()) {
        edit::goToSlice(session(), std::llround(voxel[session().scan().rotationAxis]));
    } else if (const auto* along = std::get_if<AxisProjectionRequest>(&displayImage()->request)) {
        edit::pickPoint(session(), volume.geometry.indexToVolume(extremeVoxelOnRay(volume, *along, voxel)));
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
    const std::optional<Gantry> gantry = gantryOf(displayImage()->request);
    if (gantry && state.cursor.rayMm) {
        annotator.ring(viewport.project(gantry->shadowAt(*state.cursor.rayMm, sliceCenterMm(scan, session().volume()))),
                       annotator.annotationColors().ray);
    }
    if (state.cursor.point) {
        const Vec3 pointMm = session().geometry().indexToVolume(*state.cursor.point);
        annotator.ring(viewport.project(gantry ? gantry->shadowOf(pointMm) : pointMm),
                       annotator.annotationColors().point);
    }
}

void ProjectionView::drawSlice(const AnnotationPainter& annotator, const Viewport& viewport) const {
    const ResolvedScan& scan = session().scan();
    const ImagePlane& layout = viewport.layout();
    const ImageAxis slices = voxelAxis(session().geometry(), scan.rotationAxis);
    const ImageAxis& along = layout.rows.direction[scan.rotationAxis] != 0 ? layout.columns : layout.rows;
    const std::optional<Gantry> gantry = gantryOf(displayImage()->request);
    const auto lineAt = [&](double index) {
        const Vec3 center = slices.mmAt(index) * slices.direction;
        const Vec3 level = gantry ? gantry->shadowAt(0, center) : center;
        return QLineF(viewport.project(level + along.mmAt(-0.5) * along.direction),
                      viewport.project(level + along.mmAt(static_cast<double>(along.count) - 0.5) * along.direction));
    };
    if (scan.sinogramSlices.count() > 1) {
        for (const std::int64_t edge : {scan.sinogramSlices.begin, scan.sinogramSlices.end}) {
            annotator.line(lineAt(static_cast<double>(edge) - 0.5), faded(annotator.annotationColors().slice, 0.85F), 1,
                           Qt::DashLine);
        }
    }
    annotator.line(lineAt(static_cast<double>(scan.slice)), faded(annotator.annotationColors().slice, 0.85F));
}

} // namespace raysum
