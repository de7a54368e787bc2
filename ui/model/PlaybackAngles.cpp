#include "ui/model/PlaybackAngles.h"

#include "ui/model/ScanActions.h"
#include "ui/model/ViewPose.h"

namespace raysum {

PlaybackAngles::PlaybackAngles(const Session& session) : m_anglesDeg(session.scan().anglesDeg) {
    constexpr Interval fullTurnDeg{0, 360};
    const ViewerState& state = session.state();
    const ResolvedScan& scan = session.scan();
    const auto* even = std::get_if<EvenAngles>(&state.scan.angles);
    const bool mayTurnFully = even != nullptr && even->rangeDeg.value_or(fullTurnDeg) == fullTurnDeg;
    const bool isMip = state.scan.mode == ProjectionMode::Max || state.scan.mode == ProjectionMode::Min ||
                       state.scan.mode == ProjectionMode::Depth;
    m_countsFromFront = isMip && mayTurnFully && !state.reconstruction.isShown && !state.views.showsFourier &&
                        !isCArm(state.scan.direction) && turnsAboutPatient(session.geometry(), scan.rotationAxis);
    m_followsSinogram = !m_countsFromFront && !scan.freeGeometry;
    if (mayTurnFully && !m_followsSinogram) {
        m_anglesDeg = evenAnglesDeg(std::ssize(m_anglesDeg), fullTurnDeg);
    }
    m_currentDeg = m_countsFromFront ? poseOf(scan, session.geometry()).angleDeg : orbitOf(scan).angleDeg.value_or(0);
}

bool PlaybackAngles::turnTo(Session& session, double angleDeg) const {
    const Axis rotationAxis = session.scan().rotationAxis;
    Orbit orbit = orbitOf(session.scan());
    orbit.angleDeg = angleDeg;
    if (m_countsFromFront && !isCArm(orbit)) {
        // About the axis of oblique slices, the patient would wobble.
        if (orbit.freeView || hasAxialSlices(session.geometry(), rotationAxis) ||
            session.state().scan.beam.kind == BeamKind::Fan) {
            orbit.angleDeg = angleFromLao(angleDeg, session.geometry(), rotationAxis);
        } else {
            orbit.freeView = FreeView{.isCArm = true};
        }
    }
    edit::turnTo(session, orbit);
    return !session.scan().axis && orbitOf(session.scan()).angleDeg == orbit.angleDeg;
}

} // namespace raysum
