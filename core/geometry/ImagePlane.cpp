#include "core/geometry/ImagePlane.h"

#include "core/options/ResolvedScan.h"

#include <cmath>

namespace raysum {
namespace {

ImageAxis detectorAxis(const Volume& volume, Axis rotationAxis, const Detector& detector, double angleDeg) {
    const auto [u, v] = planeAxes(rotationAxis);
    return {detector.columnCount, detectorDirection(rotationAxis, angleDeg), detector.pitchMm, detector.axisColumn(),
            volume.statedSpacingMm[u] && volume.statedSpacingMm[v]};
}

/// A cone's rows are as far apart as its bins, and centred. Those of other beams are the slices.
ImageAxis rowAxis(const Volume& volume, Axis rotationAxis, const Detector& detector, const Beam& beam) {
    ImageAxis rows = voxelAxis(volume, rotationAxis);
    if (beam.kind == BeamKind::Cone) {
        rows = {beam.rowCount, rows.direction, detector.pitchMm, static_cast<double>(beam.rowCount - 1) / 2,
                detectorAxis(volume, rotationAxis, detector, 0).calibrated};
    }
    return rows;
}

/// Turns a picture whose columns run along `columnDirection` so that it is head up, or face up, seen from `side`.
void turnUpright(ImagePlane& layout, const Orientation& orientation, const Vec3& columnDirection,
                 AnatomicalDirection side) {
    const Vec3 forward = lookingFrom(side);
    const Vec3 down =
        forward.z == 0 ? lookingFrom(AnatomicalDirection::Superior) : lookingFrom(AnatomicalDirection::Anterior);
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

ImagePlane layoutOf(const Volume& volume, const AxisProjectionRequest& request,
                    std::optional<AnatomicalDirection> side) {
    const auto [u, v] = planeAxes(request.axis);
    ImagePlane layout{voxelAxis(volume, u), voxelAxis(volume, v)};
    if (volume.orientation) {
        turnUpright(layout, *volume.orientation, layout.columns.direction,
                    side.value_or(customarySide(*volume.orientation, request.axis)));
    }
    return layout;
}

ImagePlane layoutOf(const Volume& volume, const ViewRequest& request, std::optional<AnatomicalDirection> /*side*/) {
    ImagePlane layout{detectorAxis(volume, request.rotationAxis, request.detector, request.angleDeg),
                      rowAxis(volume, request.rotationAxis, request.detector, request.beam)};
    if (volume.orientation) {
        // Upright at one angle and the same at all others, so that the picture never jumps during a turn.
        const Orientation& orientation = *volume.orientation;
        const AnatomicalDirection side = axisFacing(orientation, AnatomicalDirection::Anterior) == request.rotationAxis
                                             ? AnatomicalDirection::Left
                                             : AnatomicalDirection::Anterior;
        const double angleDeg = angleAlong(request.rotationAxis, toStorage(orientation, lookingFrom(side)));
        turnUpright(layout, orientation, detectorDirection(request.rotationAxis, angleDeg), side);
    }
    return layout;
}

ImagePlane layoutOf(const Volume& volume, const SinogramRequest& request, std::optional<AnatomicalDirection> /*side*/) {
    return {.columns = detectorAxis(volume, request.rotationAxis, request.detector, 0),
            .rows = {.count = std::ssize(request.anglesDeg)},
            .spatial = false};
}

std::optional<double> knownStepMm(const ImageAxis& axis) {
    return axis.calibrated ? std::optional(axis.stepMm) : std::nullopt;
}

} // namespace

ImageAxis voxelAxis(const Volume& volume, Axis axis) {
    const std::int64_t count = volume.size()[axis];
    return {count, unitVector(axis), volume.spacingMm()[axis], static_cast<double>(count - 1) / 2,
            volume.statedSpacingMm[axis].has_value()};
}

ImagePlane imagePlane(const Volume& volume, const ProjectionRequest& request, std::optional<AnatomicalDirection> side) {
    return std::visit([&](const auto& each) { return layoutOf(volume, each, side); }, request);
}

std::vector<std::optional<double>> resultSpacingMm(const Volume& volume, const ProjectionRequest& request) {
    const ImagePlane layout = imagePlane(volume, request);
    std::vector spacingMm{knownStepMm(layout.rows), knownStepMm(layout.columns)};
    if (const auto* sinogram = std::get_if<SinogramRequest>(&request); sinogram != nullptr && sinogram->eachSlice) {
        spacingMm.insert(spacingMm.begin(),
                         knownStepMm(rowAxis(volume, sinogram->rotationAxis, sinogram->detector, sinogram->beam)));
    }
    return spacingMm;
}

} // namespace raysum
