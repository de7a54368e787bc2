#include "ui/model/ViewPose.h"

#include "core/NumberText.h"
#include "operations/scan/FreeViews.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace raysum {
namespace {

/// Adding 0 turns a negative zero, which would be written with its sign, into a plain one.
double tenthsOfDegrees(double radians) {
    return toTenths(radians / std::numbers::pi * 180) + 0.0;
}

double signedDeg(double angleDeg) {
    const double rest = std::remainder(angleDeg, 360);
    return rest == -180 ? 180 : toTenths(rest) + 0.0;
}

double riseDeg(const Vec3& direction, Axis axis) {
    const auto [u, v] = planeAxes(axis);
    return tenthsOfDegrees(std::atan2(direction[axis], std::hypot(direction[u], direction[v])));
}

} // namespace

bool turnsAboutPatient(const ImageGeometry& volume, Axis rotationAxis) {
    return volume.relatesToPatient && axisFacing(volume.direction, AnatomicalDirection::Inferior) == rotationAxis;
}

bool hasAxialSlices(const ImageGeometry& volume, Axis rotationAxis) {
    const auto [u, v] = planeAxes(rotationAxis);
    return volume.relatesToPatient && riseDeg(volume.direction[u], Axis::Z) == 0 &&
           riseDeg(volume.direction[v], Axis::Z) == 0 &&
           std::abs(riseDeg(volume.direction[rotationAxis], Axis::Z)) == 90;
}

ViewPose poseLookingAlong(const Vec3& forward, const ImageGeometry& volume, Axis rotationAxis) {
    if (!turnsAboutPatient(volume, rotationAxis)) {
        return {toTenths(wrappedDeg(toTenths(angleAlong(rotationAxis, forward)))), riseDeg(forward, rotationAxis)};
    }
    const Vec3 eye = -1 * volume.directionToWorld(forward);
    return {signedDeg(tenthsOfDegrees(std::atan2(eye.x, -eye.y))), riseDeg(eye, Axis::Z), true};
}

ViewPose poseOf(const CircularGeometry& projection, const ImageGeometry& volume) {
    const double angleDeg = projection.anglesDeg.front();
    const double elevationDeg = projection.freeView.value_or(FreeView()).elevationDeg;
    if (projection.isCArm()) {
        return {signedDeg(angleDeg), elevationDeg, true};
    }
    if (!turnsAboutPatient(volume, projection.rotationAxis)) {
        return {angleDeg, elevationDeg};
    }
    ViewPose pose = poseLookingAlong(projection.frameAt(angleDeg, volume).ray, volume, projection.rotationAxis);
    if (std::abs(pose.elevationDeg) == 90) { // The rays alone do not tell the angle.
        const Axis axis = projection.rotationAxis;
        pose.angleDeg = poseLookingAlong(depthDirection(axis, angleDeg), volume, axis).angleDeg;
    }
    return pose;
}

ViewPose poseOf(const ResolvedScan& scan, const ImageGeometry& volume) {
    ViewPose pose = poseOf(scan.projectionGeometry(), volume);
    if (scan.axis == scan.rotationAxis) {
        // Of the two poles, -90 degrees has the rows in the order of a projection along the axis.
        pose.elevationDeg =
            pose.inPatientTerms ? poseLookingAlong(scan.rayDirection, volume, scan.rotationAxis).elevationDeg : -90;
    }
    return pose;
}

double angleFromLao(double laoDeg, const ImageGeometry& volume, Axis rotationAxis) {
    const auto [cos, sin] = rotation(laoDeg);
    const Vec3 level = volume.directionToVolume({-sin, cos, 0});
    const Vec3 up = volume.directionToVolume({0, 0, 1});
    const double angleDeg = angleAlong(rotationAxis, level - level[rotationAxis] / up[rotationAxis] * up);
    const double roundedDeg = roundedFor(angleDeg, 1);
    return roundedDeg == 360 ? 0 : roundedDeg;
}

Orbit orbitOf(const ResolvedScan& scan) {
    const CircularGeometry projection = scan.projectionGeometry();
    return {projection.anglesDeg.front(), scan.depthMm, projection.freeView};
}

Orbit nearestInPlane(const ResolvedScan& scan, const ImageGeometry& volume) {
    const CircularGeometry projection = scan.projectionGeometry();
    const double angleDeg = projection.anglesDeg.front();
    if (!projection.isCArm()) {
        return {angleDeg};
    }
    return {turnsAboutPatient(volume, scan.rotationAxis)
                ? angleFromLao(angleDeg, volume, scan.rotationAxis)
                : poseLookingAlong(-1 * scan.rayDirection, volume, scan.rotationAxis).angleDeg};
}

double offPlaneDeg(const Vec3& rayDirection, Axis rotationAxis) {
    return std::abs(riseDeg(rayDirection, rotationAxis));
}

bool isOffPlane(const ResolvedScan& scan) {
    return scan.freeGeometry && offPlaneDeg(scan.rayDirection, scan.rotationAxis) != 0;
}

std::optional<AnatomicalDirection> trueSideOf(const ResolvedScan& scan, const ImageGeometry& volume) {
    return scan.side && (scan.freeGeometry || !isObliqueTo(*scan.side, volume.direction)) ? scan.side : std::nullopt;
}

CameraFrame cameraFrame(const Camera& camera, const ImageGeometry& volume) {
    // Without a patient, slice 0 is on top, as row 0 is in the other views.
    const auto inStorage = [&](const Vec3& world) {
        return volume.relatesToPatient ? toStorage(volume.direction, world) : Vec3{-world.x, world.y, -world.z};
    };
    const Rotation azimuth = rotation(camera.azimuthDeg);
    const Rotation elevation = rotation(camera.elevationDeg);
    const Vec3 right{azimuth.cos, azimuth.sin, 0};
    const Vec3 forward{-azimuth.sin * elevation.cos, azimuth.cos * elevation.cos, -elevation.sin};
    return {inStorage(right), inStorage(cross(right, forward)), inStorage(forward)};
}

} // namespace raysum
