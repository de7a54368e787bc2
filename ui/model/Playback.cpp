#include "ui/model/Playback.h"

#include "ui/model/PlaybackAngles.h"

#include <algorithm>
#include <cmath>

namespace raysum {
namespace {

constexpr int tickMs = 8;

} // namespace

SinogramRow nearestSinogramRow(const std::vector<double>& anglesDeg, double angleDeg) {
    const auto [least, greatest] = std::ranges::minmax(anglesDeg);
    const double stepDeg = (greatest - least) / std::max(1.0, static_cast<double>(anglesDeg.size()) - 1);
    const auto nearestTo = [&](double target, bool opposite) {
        const auto gap = [target](double each) { return std::abs(std::remainder(each - target, 360)); };
        const auto exact = std::ranges::find(anglesDeg, target); // A sweep may go round more than once.
        const auto row = exact != anglesDeg.end() ? exact : std::ranges::min_element(anglesDeg, {}, gap);
        return SinogramRow{row - anglesDeg.begin(), opposite, gap(*row) <= stepDeg * 0.75 + 1e-9};
    };
    const SinogramRow direct = nearestTo(angleDeg, false);
    const SinogramRow opposite = nearestTo(angleDeg + 180, true);
    return direct.covered || !opposite.covered ? direct : opposite;
}

Playback::Playback(Session& session) : m_session(session) {
    m_timer.setInterval(tickMs);
    m_timer.setTimerType(Qt::PreciseTimer);
    connect(&m_timer, &QTimer::timeout, this, &Playback::step);
    connect(&session, &Session::changed, this, &Playback::followSession);
}

void Playback::followSession() {
    if (m_session.playback() != PlaybackState::Playing) {
        m_timer.stop();
    } else if (!m_timer.isActive()) {
        const ResolvedScan& scan = m_session.scan();
        const PlaybackAngles sweep(m_session);
        const SinogramRow row = nearestSinogramRow(sweep.anglesDeg(), sweep.currentDeg());
        const bool resumes = scan.axis != scan.rotationAxis && row.covered;
        const bool isMirrored = row.opposite && scan.beam.kind == BeamKind::Parallel && sweep.followsSinogram();
        m_offsetDeg = resumes && isMirrored ? 180 : 0;
        m_startFraction = resumes ? static_cast<double>(row.index) / static_cast<double>(scan.anglesDeg.size()) : 0;
        m_followsSinogram = sweep.followsSinogram();
        m_clock.start();
        m_timer.start();
    }
}

void Playback::step() {
    if (m_session.images().isPending(ImageRole::Projection)) {
        return;
    }
    const PlaybackAngles sweep(m_session);
    if (sweep.followsSinogram() != m_followsSinogram) { // Its angles are others now, so it resumes from the view's.
        m_timer.stop();
        followSession();
    }
    const std::vector<double>& anglesDeg = sweep.anglesDeg();
    const double fraction =
        m_startFraction + static_cast<double>(m_clock.elapsed()) / (1000 * m_session.state().views.sweepSeconds);
    const auto index = static_cast<std::size_t>(fraction * static_cast<double>(anglesDeg.size())) % anglesDeg.size();
    const auto automatic = m_session.automaticEdits();
    sweep.turnTo(m_session, anglesDeg[index] + m_offsetDeg);
}

} // namespace raysum
