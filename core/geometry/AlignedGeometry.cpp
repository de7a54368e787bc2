#include "core/geometry/AlignedGeometry.h"

#include <cmath>
#include <numbers>

namespace raysum {

ViewGeometry AlignedGeometry::viewAt(double angleDeg, const ImageGeometry& volume) const {
    const Vec3 depth = depthDirection(rotationAxis, angleDeg);
    const Vec3 u = detector.pitchMm * detectorDirection(rotationAxis, angleDeg);
    const bool isCone = beam.kind == BeamKind::Cone;
    Vec3 isocenterMm = beam.isocenterMm;
    if (!isCone) {
        isocenterMm[rotationAxis] = 0; // The middle row is the middle slice.
    }
    return {.beam = beam.kind,
            .sourceOrDirection = beam.kind == BeamKind::Parallel ? depth : isocenterMm - beam.sourceMm * depth,
            .detectorCenter = isocenterMm + beam.detectorMm * depth - detector.centerOffset * u,
            .u = u,
            .v = (isCone ? detector.pitchMm : volume.spacingMm[rotationAxis]) * unitVector(rotationAxis)};
}

ProjectionGeometry AlignedGeometry::vectors(const ImageGeometry& volume) const {
    ProjectionGeometry geometry{detector.columnCount, rowCount(volume.size)};
    for (const double angleDeg : anglesDeg) {
        geometry.views.push_back(viewAt(angleDeg, volume));
    }
    return geometry;
}

Vec3 AlignedGeometry::offsetInSlice(const ViewGeometry& view, double tMm, const Vec3& sliceCenterMm) const {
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
