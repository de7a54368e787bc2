#include "core/geometry/CircularGeometry.h"

#include "core/image/PatientOrientation.h"

#include <cmath>
#include <numbers>
#include <tuple>

namespace raysum {

PerAxis<Axis> CircularGeometry::axisOrder(const ImageGeometry& volume) const {
    if (isCArm()) {
        using enum AnatomicalDirection;
        return {axisFacing(volume.direction, Left), axisFacing(volume.direction, Anterior),
                axisFacing(volume.direction, Inferior)};
    }
    return {planeAxes(rotationAxis).u, planeAxes(rotationAxis).v, rotationAxis};
}

double CircularGeometry::sumStepMm(const ImageGeometry& volume) const {
    const auto [u, v] = planeAxes(rotationAxis);
    const double inSliceMm = std::min(volume.spacingMm[u], volume.spacingMm[v]);
    return isCArm() ? std::min(inSliceMm, volume.spacingMm[rotationAxis]) : inSliceMm;
}

ViewFrame CircularGeometry::frameAt(double angleDeg, const ImageGeometry& volume) const {
    ViewFrame frame{depthDirection(rotationAxis, angleDeg), detectorDirection(rotationAxis, angleDeg),
                    unitVector(rotationAxis)};
    if (!freeView) {
        return frame;
    }
    if (isCArm()) {
        const auto [cos, sin] = rotation(angleDeg);
        frame = {volume.directionToVolume({sin, -cos, 0}), volume.directionToVolume({cos, sin, 0}),
                 volume.directionToVolume({0, 0, -1})};
    }
    const auto turn = [](Vec3& from, Vec3& towards, double byDeg) {
        const auto [cos, sin] = rotation(byDeg);
        std::tie(from, towards) = std::pair(cos * from + sin * towards, cos * towards - sin * from);
    };
    turn(frame.ray, frame.row, isCArm() ? -freeView->elevationDeg : freeView->elevationDeg);
    turn(frame.column, frame.row, freeView->rollDeg);
    return frame;
}

ViewGeometry CircularGeometry::viewAt(double angleDeg, const ImageGeometry& volume) const {
    const auto [ray, column, row] = frameAt(angleDeg, volume);
    const Vec3 u = detector.pitchMm * column;
    Vec3 isocenterMm = beam.isocenterMm;
    if (rowsAreSlices()) {
        isocenterMm[rotationAxis] = 0; // The middle row is the middle slice.
    }
    return {.beam = beam.kind,
            .sourceOrDirection = beam.kind == BeamKind::Parallel ? ray : isocenterMm - beam.sourceMm * ray,
            .detectorCenter = isocenterMm + beam.detectorMm * ray - detector.centerOffset * u,
            .u = u,
            .v = (rowsAreSlices() ? volume.spacingMm[rotationAxis] : detector.pitchMm) * row};
}

ProjectionGeometry CircularGeometry::vectors(const ImageGeometry& volume) const {
    ProjectionGeometry geometry{detector.columnCount, rowCount(volume.size), {}, axisOrder(volume), sumStepMm(volume)};
    for (const double angleDeg : anglesDeg) {
        geometry.views.push_back(viewAt(angleDeg, volume));
    }
    return geometry;
}

Vec3 CircularGeometry::offsetInSlice(const ViewGeometry& view, double tMm, const Vec3& sliceCenterMm) const {
    Vec3 aboveIsocenter = beam.isocenterMm;
    aboveIsocenter[rotationAxis] = sliceCenterMm[rotationAxis];
    return view.projectPoint(aboveIsocenter) + tMm * normalized(view.u);
}

Rotation rotation(double angleDeg) {
    int quarterTurns = 0;
    const double rest = std::remquo(angleDeg, 90.0, &quarterTurns) * std::numbers::pi / 180;
    Rotation rotated{std::cos(rest), std::sin(rest)};
    for (int turn = 0; turn < (quarterTurns % 4 + 4) % 4; ++turn) {
        rotated = {-rotated.sin, rotated.cos};
    }
    return rotated;
}

Vec3 detectorDirection(Axis rotationAxis, double angleDeg) {
    const auto [u, v] = planeAxes(rotationAxis);
    const auto [cos, sin] = rotation(angleDeg);
    return cos * unitVector(u) - sin * unitVector(v);
}

Vec3 depthDirection(Axis rotationAxis, double angleDeg) {
    const auto [u, v] = planeAxes(rotationAxis);
    const auto [cos, sin] = rotation(angleDeg);
    return sin * unitVector(u) + cos * unitVector(v);
}

double angleAlong(Axis rotationAxis, const Vec3& direction) {
    const auto [u, v] = planeAxes(rotationAxis);
    return wrappedDeg(std::atan2(direction[u], direction[v]) / std::numbers::pi * 180);
}

double wrappedDeg(double angleDeg) {
    return std::fmod(std::fmod(angleDeg, 360) + 360, 360);
}

std::vector<double> evenAnglesDeg(std::int64_t count, const Interval& rangeDeg) {
    std::vector<double> anglesDeg;
    anglesDeg.reserve(count);
    for (std::int64_t index = 0; index < count; ++index) {
        anglesDeg.push_back(rangeDeg.low + static_cast<double>(index) * rangeDeg.width() / static_cast<double>(count));
    }
    return anglesDeg;
}

} // namespace raysum
