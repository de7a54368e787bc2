#include "core/geometry/ImagePlane.h"

#include <algorithm>
#include <cmath>

namespace raysum {
namespace {

bool isSliceCalibrated(const ImageGeometry& volume, Axis rotationAxis) {
    const auto [u, v] = planeAxes(rotationAxis);
    return volume.spacingKnown[u] && volume.spacingKnown[v];
}

ImageAxis detectorColumns(const ImageGeometry& volume, const CircularGeometry& geometry, double angleDeg) {
    const Detector& detector = geometry.detector;
    return {detector.columnCount, detectorDirection(geometry.rotationAxis, angleDeg), detector.pitchMm,
            detector.axisColumn(), isSliceCalibrated(volume, geometry.rotationAxis)};
}

/// Turns an image whose columns run along `columnDirection` so that it is head up, or face up, seen from `side`.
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
}

void addLetters(ImagePlane& layout, const Orientation& orientation) {
    const Vec3 shownRight = toPatient(orientation, (layout.flippedX ? -1 : 1) * layout.horizontal().direction);
    const Vec3 shownDown = toPatient(orientation, (layout.flippedY ? -1 : 1) * layout.vertical().direction);
    layout.letters = {directionLetters(-1 * shownRight), directionLetters(shownRight), directionLetters(-1 * shownDown),
                      directionLetters(shownDown)};
}

ImagePlane layoutOf(const ImageGeometry& volume, const AxisProjectionRequest& request,
                    std::optional<AnatomicalDirection> side) {
    const auto [u, v] = planeAxes(request.axis);
    ImagePlane layout{voxelAxis(volume, u), voxelAxis(volume, v)};
    if (volume.relatesToPatient) {
        turnUpright(layout, volume.direction, layout.columns.direction,
                    side.value_or(customarySide(volume.direction, request.axis)));
        addLetters(layout, volume.direction);
    }
    return layout;
}

ImagePlane layoutOf(const ImageGeometry& volume, const RayProjectionRequest& request,
                    std::optional<AnatomicalDirection> /*side*/) {
    const CircularGeometry& geometry = request.circular();
    if (request.layout != RayLayout::Projection) {
        return {
            .columns = detectorColumns(volume, geometry, 0), .rows = {.count = request.viewCount()}, .spatial = false};
    }
    ImagePlane layout{detectorColumns(volume, geometry, geometry.anglesDeg.front()), detectorRows(volume, geometry)};
    if (volume.relatesToPatient && !geometry.isCArm()) {
        // Upright at one angle and the same at all others, so that the image never flips during a rotation.
        using enum AnatomicalDirection;
        const Axis rotationAxis = geometry.rotationAxis;
        const AnatomicalDirection side = axisFacing(volume.direction, Anterior) == rotationAxis ? Left : Anterior;
        const double angleDeg = angleAlong(rotationAxis, toStorage(volume.direction, lookingFrom(side)));
        turnUpright(layout, volume.direction, detectorDirection(rotationAxis, angleDeg), side);
    }
    if (geometry.freeView) {
        // Parallel rays have no principal point of their own, so positions count from the volume's centre.
        const ViewFrame frame = geometry.frameAt(geometry.anglesDeg.front(), volume);
        const Vec3 middleMm = geometry.beam.kind == BeamKind::Parallel ? geometry.beam.isocenterMm : Vec3();
        for (const auto& [axis, direction] : {std::pair(&layout.columns, frame.column), {&layout.rows, frame.row}}) {
            axis->direction = direction;
            axis->indexAtCenter -= dot(middleMm, direction) / axis->stepMm;
            axis->calibrated = volume.spacingKnown == PerAxis<bool>{true, true, true};
        }
    }
    if (volume.relatesToPatient) {
        addLetters(layout, volume.direction);
    }
    return layout;
}

} // namespace

ImageAxis voxelAxis(const ImageGeometry& volume, Axis axis) {
    const std::int64_t count = volume.size[axis];
    return {count, unitVector(axis), volume.spacingMm[axis], static_cast<double>(count - 1) / 2,
            volume.spacingKnown[axis]};
}

ImageAxis detectorRows(const ImageGeometry& volume, const CircularGeometry& geometry) {
    const auto& [rotationAxis, anglesDeg, detector, beam, freeView] = geometry;
    if (geometry.rowsAreSlices()) {
        return voxelAxis(volume, rotationAxis);
    }
    return {beam.rowCount, unitVector(rotationAxis), detector.pitchMm, static_cast<double>(beam.rowCount - 1) / 2,
            isSliceCalibrated(volume, rotationAxis)};
}

ImagePlane imagePlane(const ImageGeometry& volume, const ProjectionRequest& request,
                      std::optional<AnatomicalDirection> side) {
    return std::visit([&](const auto& each) { return layoutOf(volume, each, side); }, request);
}

std::pair<Vec3, Vec3> cornersMm(const ImageGeometry& volume, const Box& box) {
    const auto corner = [&](std::int64_t IndexRange::* end) {
        return volume.indexToVolume(toVec3({box.x.*end, box.y.*end, box.z.*end}) - Vec3{0.5, 0.5, 0.5});
    };
    return {corner(&IndexRange::begin), corner(&IndexRange::end)};
}

std::optional<Interval> chordMm(const ImageGeometry& volume, const Vec3& throughMm, const Vec3& direction) {
    Interval chord{-HUGE_VAL, HUGE_VAL};
    for (const Axis axis : allAxes) {
        const double halfMm = voxelAxis(volume, axis).lengthMm() / 2 * (1 + 1e-9);
        if (direction[axis] != 0) {
            const auto [enters, leaves] = std::minmax(
                {(-halfMm - throughMm[axis]) / direction[axis], (halfMm - throughMm[axis]) / direction[axis]});
            chord = {std::max(chord.low, enters), std::min(chord.high, leaves)};
        } else if (std::abs(throughMm[axis]) > halfMm) {
            return std::nullopt;
        }
    }
    return chord.width() > 0 ? std::optional(chord) : std::nullopt;
}

} // namespace raysum
