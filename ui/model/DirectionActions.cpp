#include "ui/model/DirectionActions.h"

#include "core/NumberText.h"
#include "ui/model/ScanActions.h"

#include <algorithm>
#include <cmath>

namespace raysum::edit {

void turnFreely(Session& session, Orbit orbit) {
    const ImageGeometry& volume = session.geometry();
    const Axis rotationAxis = session.scan().rotationAxis;
    const BeamKind beam = session.state().scan.beam.kind;
    if (const std::optional<FreeView> view = orbit.freeView) {
        const bool isLevel = view->elevationDeg == 0 && view->rollDeg == 0;
        const bool isPlain = !view->isCArm || (beam != BeamKind::Cone && hasAxialSlices(volume, rotationAxis));
        if (beam == BeamKind::Fan || (isLevel && isPlain)) {
            const double angleDeg = orbit.angleDeg.value_or(0);
            orbit = {view->isCArm ? angleFromLao(angleDeg, volume, rotationAxis) : angleDeg};
        }
    }
    session.setPlaying(false);
    turnTo(session, orbit);
}

void setPose(Session& session, const ViewPose& pose) {
    const FreeView before = orbitOf(session.scan()).freeView.value_or(FreeView());
    const double rollDeg = before.isCArm == pose.inPatientTerms ? before.rollDeg : 0;
    turnFreely(session,
               {.angleDeg = pose.angleDeg, .freeView = FreeView{pose.elevationDeg, rollDeg, pose.inPatientTerms}});
}

void setAngle(Session& session, double angleDeg) {
    const ResolvedScan& scan = session.scan();
    ViewPose pose = poseOf(scan, session.geometry());
    pose.angleDeg = angleDeg;
    if (scan.freeGeometry) {
        setPose(session, pose);
    } else {
        turnFreely(session,
                   {pose.inPatientTerms ? angleFromLao(angleDeg, session.geometry(), scan.rotationAxis) : angleDeg});
    }
}

void turnBy(Session& session, double angleDeg) {
    const ViewPose pose = poseOf(session.scan(), session.geometry());
    const double turnedDeg = toTenths(pose.angleDeg + angleDeg);
    setAngle(session, toTenths(pose.inPatientTerms ? std::remainder(turnedDeg, 360) : wrappedDeg(turnedDeg)));
}

void setElevation(Session& session, double elevationDeg) {
    ViewPose pose = poseOf(session.scan(), session.geometry());
    pose.elevationDeg = elevationDeg;
    setPose(session, pose);
}

void returnToPlane(Session& session) {
    const ResolvedScan& scan = session.scan();
    const CircularGeometry projection = scan.projectionGeometry();
    if (projection.isCArm() && hasAxialSlices(session.geometry(), scan.rotationAxis)) {
        turnFreely(session, {.angleDeg = projection.anglesDeg.front(), .freeView = FreeView{.isCArm = true}});
    } else {
        turnFreely(session, nearestInPlane(scan, session.geometry()));
    }
}

void lookAlongCamera(Session& session) {
    const ImageGeometry& volume = session.geometry();
    const Axis rotationAxis = session.scan().rotationAxis;
    Camera camera = session.state().views.camera;
    constexpr double nearPoleDeg = 89.99; // At the pole itself, the direction would not tell the azimuth.
    camera.elevationDeg = std::clamp(camera.elevationDeg, -nearPoleDeg, nearPoleDeg);
    Vec3 rays = cameraFrame(camera, volume).forward;
    // Without a patient no picture is flipped, so some are seen against their rays.
    if (const auto [u, v] = planeAxes(rotationAxis);
        !volume.relatesToPatient && cross(unitVector(u), unitVector(rotationAxis))[v] < 0) {
        rays = -1 * rays;
    }
    const auto [angleDeg, elevationDeg, inPatientTerms] = poseLookingAlong(rays, volume, rotationAxis);
    if (elevationDeg != 0 && session.state().scan.beam.kind == BeamKind::Fan) {
        session.report(Severity::Note, Session::tr("A fan stays in its slice, so it takes only the camera's azimuth"));
    }
    turnFreely(session,
               {.angleDeg = angleDeg, .freeView = FreeView{.elevationDeg = elevationDeg, .isCArm = inPatientTerms}});
}

} // namespace raysum::edit
