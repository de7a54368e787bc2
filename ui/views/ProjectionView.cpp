#include "ui/views/ProjectionView.h"

#include "core/display/Gantry.h"
#include "core/display/Slab.h"
#include "ui/model/Edits.h"
#include "ui/picture/Wording.h"

#include <cmath>

namespace raysum {

namespace {

constexpr double degreesPerPixel = 0.4;

/// The voxel of a ray along an axis that stands out most in the projection: the least for a minimum, else the greatest.
Vec3 mostTellingVoxel(const Volume& volume, const AxisRequest& request, Vec3 voxel) {
    std::int64_t start = 0;
    for (const Axis axis : {planeAxes(request.axis).u, planeAxes(request.axis).v}) {
        start +=
            std::clamp<std::int64_t>(std::llround(voxel[axis]), 0, volume.size()[axis] - 1) * volume.strides()[axis];
    }
    const double sign = (request.reduction.mode == Mode::Min ? -1 : 1) * volume.rescale.slope;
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
    const Setup& setup = session().setup();
    // A growing angle moves the near side towards higher bins, which should be the way the hand goes.
    const PictureLayout turning = pictureLayout(session().volume(), ViewRequest{setup.about, 0, setup.detector});
    const QPointF towardsHigherBins =
        turning.transposed ? QPointF(1, turning.flippedY ? -1 : 1) : QPointF(turning.flippedX ? -1 : 1, 0);
    const auto turn = [=, this, startDeg = setup.angleDeg](const QPointF& to) {
        edit::turnByHand(session(), startDeg + degreesPerPixel * QPointF::dotProduct(to - from, towardsHigherBins));
    };
    return {turn, [this, clickedMm = viewport().positionMm(from)] { pickSlice(clickedMm); }};
}

void ProjectionView::pickSlice(const Vec3& clickedMm) const {
    if (picture() == nullptr) {
        return;
    }
    const Volume& volume = session().volume();
    const std::optional<Gantry> gantry = gantryOf(picture()->request);
    const Vec3 voxel = voxelAt(volume, gantry ? gantry->onRay(clickedMm, gantry->isocentreDepthMm()) : clickedMm);
    if (showsSlicesEdgeOn()) {
        edit::goToSlice(session(), std::llround(voxel[session().setup().about]));
    } else if (const auto* along = std::get_if<AxisRequest>(&picture()->request)) {
        edit::pickPoint(session(), positionMm(volume, mostTellingVoxel(volume, *along, voxel)));
    }
}

QString ProjectionView::detailText() const {
    return directionText(session().volume(), picture()->request) +
           (picture()->restricted ? tr(", selection only") : QString());
}

QString ProjectionView::quantityTitle() const {
    return quantityText(session().volume(), picture()->request);
}

bool ProjectionView::showsSlicesEdgeOn() const {
    const Axis about = session().setup().about;
    return picture()->layout.rows.direction[about] != 0 || picture()->layout.columns.direction == unitVector(about);
}

void ProjectionView::drawMarks(const Annotator& annotator, const Viewport& viewport) const {
    const Options& options = session().options();
    const Setup& setup = session().setup();
    if (showsSlicesEdgeOn()) {
        drawSlice(annotator, viewport);
    }
    const std::optional<Gantry> gantry = gantryOf(picture()->request);
    if (gantry && options.rayMm) {
        annotator.ring(viewport.project(gantry->shadowAt(*options.rayMm, sliceCentreMm(setup, session().volume()))),
                       annotator.ink().ray);
    }
    if (options.point) {
        const Vec3 pointMm = positionMm(session().volume(), *options.point);
        annotator.ring(viewport.project(gantry ? gantry->shadowOf(pointMm) : pointMm), annotator.ink().point);
    }
}

void ProjectionView::drawSlice(const Annotator& annotator, const Viewport& viewport) const {
    const Setup& setup = session().setup();
    const PictureLayout& layout = viewport.layout();
    const PictureAxis slices = voxelAxis(session().volume(), setup.about);
    const PictureAxis& along = layout.rows.direction[setup.about] != 0 ? layout.columns : layout.rows;
    const std::optional<Gantry> gantry = gantryOf(picture()->request);
    const auto lineAt = [&](double index) {
        const Vec3 centre = slices.mmAt(index) * slices.direction;
        const Vec3 level = gantry ? gantry->shadowAt(0, centre) : centre;
        return QLineF(viewport.project(level + along.mmAt(-0.5) * along.direction),
                      viewport.project(level + along.mmAt(static_cast<double>(along.count) - 0.5) * along.direction));
    };
    if (setup.sinogramSlices.count() > 1) {
        for (const std::int64_t edge : {setup.sinogramSlices.begin, setup.sinogramSlices.end}) {
            annotator.line(lineAt(static_cast<double>(edge) - 0.5), faded(annotator.ink().slice, 0.85F), 1,
                           Qt::DashLine);
        }
    }
    annotator.line(lineAt(static_cast<double>(setup.slice)), faded(annotator.ink().slice, 0.85F));
}

} // namespace raysum
