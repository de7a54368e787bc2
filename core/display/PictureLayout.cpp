#include "core/display/PictureLayout.h"

#include "core/options/Setup.h"

#include <cmath>

namespace raysum {
namespace {

PictureAxis detectorAxis(const Volume& volume, Axis about, const Detector& detector, double angleDeg) {
    const auto [u, v] = planeAxes(about);
    return {detector.binCount, detectorDirection(about, angleDeg), detector.pitchMm, detector.axisBin(),
            volume.statedSpacingMm[u] && volume.statedSpacingMm[v]};
}

/// A cone's rows are as far apart as its bins, and centred. Those of other beams are the slices.
PictureAxis rowAxis(const Volume& volume, Axis about, const Detector& detector, const Beam& beam) {
    PictureAxis rows = voxelAxis(volume, about);
    if (beam.kind == BeamKind::Cone) {
        rows = {beam.rowCount, rows.direction, detector.pitchMm, static_cast<double>(beam.rowCount - 1) / 2,
                detectorAxis(volume, about, detector, 0).calibrated};
    }
    return rows;
}

/// Turns a picture whose columns run along `columnDirection` so that it is head up, or face up, seen from `side`.
void turnUpright(PictureLayout& layout, const Orientation& orientation, const Vec3& columnDirection, Side side) {
    const Vec3 forward = lookingFrom(side);
    const Vec3 down = forward.z == 0 ? lookingFrom(Side::Superior) : lookingFrom(Side::Anterior);
    const Vec3 right = toStorage(orientation, cross(down, forward));

    layout.transposed = std::abs(dot(columnDirection, right)) < 0.5;
    const Vec3& across = layout.transposed ? layout.rows.direction : columnDirection;
    const Vec3& downwards = layout.transposed ? columnDirection : layout.rows.direction;
    layout.flippedX = dot(across, right) < 0;
    layout.flippedY = dot(downwards, toStorage(orientation, down)) < 0;

    const Vec3 shownRight = toPatient(orientation, (layout.flippedX ? -1 : 1) * layout.horizontal().direction);
    const Vec3 shownDown = toPatient(orientation, (layout.flippedY ? -1 : 1) * layout.vertical().direction);
    layout.letters = {directionLetters(-1 * shownRight), directionLetters(shownRight), directionLetters(-1 * shownDown),
                      directionLetters(shownDown)};
}

PictureLayout layoutOf(const Volume& volume, const AxisRequest& request, std::optional<Side> side) {
    const auto [u, v] = planeAxes(request.axis);
    PictureLayout layout{voxelAxis(volume, u), voxelAxis(volume, v)};
    if (volume.orientation) {
        turnUpright(layout, *volume.orientation, layout.columns.direction,
                    side.value_or(customarySide(*volume.orientation, request.axis)));
    }
    return layout;
}

PictureLayout layoutOf(const Volume& volume, const ViewRequest& request, std::optional<Side> /*side*/) {
    PictureLayout layout{detectorAxis(volume, request.about, request.detector, request.angleDeg),
                         rowAxis(volume, request.about, request.detector, request.beam)};
    if (volume.orientation) {
        // Upright at one angle and the same at all others, so that the picture never jumps during a turn.
        const Orientation& orientation = *volume.orientation;
        const Side side = axisFacing(orientation, Side::Anterior) == request.about ? Side::Left : Side::Anterior;
        const double angleDeg = angleAlong(request.about, toStorage(orientation, lookingFrom(side)));
        turnUpright(layout, orientation, detectorDirection(request.about, angleDeg), side);
    }
    return layout;
}

PictureLayout layoutOf(const Volume& volume, const SinogramRequest& request, std::optional<Side> /*side*/) {
    return {.columns = detectorAxis(volume, request.about, request.detector, 0),
            .rows = {.count = std::ssize(request.anglesDeg)},
            .spatial = false};
}

std::optional<double> knownStepMm(const PictureAxis& axis) {
    return axis.calibrated ? std::optional(axis.stepMm) : std::nullopt;
}

} // namespace

PictureAxis voxelAxis(const Volume& volume, Axis axis) {
    const std::int64_t count = volume.size()[axis];
    return {count, unitVector(axis), volume.spacingMm()[axis], static_cast<double>(count - 1) / 2,
            volume.statedSpacingMm[axis].has_value()};
}

PictureLayout pictureLayout(const Volume& volume, const Request& request, std::optional<Side> side) {
    return std::visit([&](const auto& each) { return layoutOf(volume, each, side); }, request);
}

std::vector<std::optional<double>> resultSpacingMm(const Volume& volume, const Request& request) {
    const PictureLayout layout = pictureLayout(volume, request);
    std::vector spacingMm{knownStepMm(layout.rows), knownStepMm(layout.columns)};
    if (const auto* sinogram = std::get_if<SinogramRequest>(&request); sinogram != nullptr && sinogram->eachSlice) {
        spacingMm.insert(spacingMm.begin(),
                         knownStepMm(rowAxis(volume, sinogram->about, sinogram->detector, sinogram->beam)));
    }
    return spacingMm;
}

} // namespace raysum
