#include "ui/model/Trackball.h"

#include "core/NumberText.h"
#include "core/geometry/ImagePlane.h"
#include "operations/scan/FreeViews.h"
#include "ui/model/DirectionActions.h"

#include <algorithm>
#include <cmath>

namespace raysum {
namespace {

constexpr double turnDegPerPixel = 0.4;
constexpr double deadZonePixels = 12;

/// A move on the screen, along the columns and the rows of the picture as it would be without its roll.
QPointF alongDetector(const QPointF& pixels, const CircularGeometry& projection, const ImageGeometry& volume) {
    const ImagePlane layout = imagePlane(volume, RayProjectionRequest{projection});
    const QPointF unflipped(layout.flippedX ? -pixels.x() : pixels.x(), layout.flippedY ? -pixels.y() : pixels.y());
    const QPointF moved = layout.transposed ? unflipped.transposed() : unflipped;
    const auto [cos, sin] = rotation(projection.freeView.value_or(FreeView()).rollDeg);
    return {moved.x() * cos - moved.y() * sin, moved.x() * sin + moved.y() * cos};
}

double tiltedDeg(double startDeg, double pixels) {
    const double fromPlane =
        startDeg / turnDegPerPixel + (startDeg == 0 ? 0 : std::copysign(deadZonePixels, startDeg)) + pixels;
    const double beyondDeadZone = fromPlane - std::clamp(fromPlane, -deadZonePixels, deadZonePixels);
    return toTenths(std::clamp(turnDegPerPixel * beyondDeadZone, std::min(startDeg, -90.0), std::max(startDeg, 90.0)));
}

} // namespace

CircularGeometry Trackball::startFor(const QPointF& pixels) const {
    const ResolvedScan& scan = m_session.scan();
    CircularGeometry start = scan.projectionGeometry();
    // A sideways drag would only spin a view along the rotation axis, so that one starts in the plane.
    if (scan.axis != scan.rotationAxis || std::abs(pixels.y()) <= std::abs(pixels.x()) ||
        m_session.state().scan.beam.kind == BeamKind::Fan) {
        return start;
    }
    if (!scan.side) {
        start.anglesDeg = {0};
        start.freeView = FreeView{.elevationDeg = -90};
    } else if (turnsAboutPatient(m_session.geometry(), scan.rotationAxis)) {
        const Orbit pole = cArmPoseFrom(*scan.side);
        start.anglesDeg = {pole.angleDeg.value_or(0)};
        start.freeView = pole.freeView;
    }
    return start;
}

void Trackball::move(const QPointF& pixels, bool oneAngle) {
    if (!m_start) {
        m_start = startFor(pixels);
    }
    const CircularGeometry& start = *m_start;
    const ImageGeometry& volume = m_session.geometry();
    QPointF moved = alongDetector(pixels, start, volume);
    if (oneAngle) {
        (std::abs(moved.x()) < std::abs(moved.y()) ? moved.rx() : moved.ry()) = 0;
    }
    // A growing angle moves the near side towards higher columns, except a C-arm's, which is seen from the detector.
    const double turnedDeg =
        toTenths(start.anglesDeg.front() + (start.isCArm() ? -1 : 1) * turnDegPerPixel * moved.x());
    const double angleDeg = toTenths(start.isCArm() ? std::remainder(turnedDeg, 360) : wrappedDeg(turnedDeg)) + 0.0;
    FreeView view = start.freeView.value_or(FreeView());
    view.elevationDeg = tiltedDeg(view.elevationDeg, moved.y());
    const Axis axis = start.rotationAxis;
    if (start.freeView || view.elevationDeg == 0 || !turnsAboutPatient(volume, axis) ||
        m_session.state().scan.beam.kind == BeamKind::Fan) {
        edit::turnFreely(m_session, {.angleDeg = angleDeg, .freeView = view});
        return;
    }
    ViewPose pose = poseLookingAlong(depthDirection(axis, angleDeg), volume, axis);
    const double cranialDeg = volume.direction[axis].z < 0 ? view.elevationDeg : -view.elevationDeg;
    pose.elevationDeg = toTenths(std::clamp(pose.elevationDeg + cranialDeg, -90.0, 90.0));
    edit::setPose(m_session, pose);
}

} // namespace raysum
