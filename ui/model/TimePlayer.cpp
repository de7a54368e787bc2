#include "ui/model/TimePlayer.h"

#include "ui/model/HeldContrast.h"

#include <algorithm>

namespace raysum {
namespace {

/// With less time to spare before the next step, the 3D view would slow the others down.
constexpr std::chrono::milliseconds spareForVolumeView(20);

} // namespace

int timeCountOf(const Session& session) {
    return session.document().report().frameAxes.timeCount;
}

int timeOf(const Session& session) {
    return session.state().source.time.value_or(session.document().report().position.time);
}

namespace edit {

void goToTime(Session& session, int time) {
    time = std::clamp(time, 0, timeCountOf(session) - 1);
    if (time == timeOf(session)) {
        return;
    }
    HeldContrast contrast;
    contrast.add(session, false);
    session.heldContrast().merge(contrast);
    session.change([&](ViewerState& state) {
        contrast.applyTo(state, false);
        state.source.time = time;
    });
}

void stepTime(Session& session, int steps) {
    const int count = timeCountOf(session);
    goToTime(session, (timeOf(session) + steps % count + count) % count);
}

} // namespace edit

TimePlayer::TimePlayer(Session& session) : m_session(session) {
    m_timer.setSingleShot(true);
    m_timer.setTimerType(Qt::PreciseTimer);
    connect(&m_timer, &QTimer::timeout, this, &TimePlayer::stepIfDue);
    connect(&session, &Session::changed, this, &TimePlayer::followSession);
    // At once and not through the timer, so that the next images are computed while these are drawn.
    connect(&session.images().jobs(), &JobRunner::finished, this, &TimePlayer::stepIfDue);
    connect(&session.document().jobs(), &JobRunner::finished, this, &TimePlayer::stepIfDue);
}

void TimePlayer::followSession() {
    if (!m_session.isPlayingTime()) {
        m_timer.stop();
        m_lastStep.reset();
    } else if (!m_lastStep) {
        m_lastStep = Clock::time_point();
        m_session.document().setRendersSlowly(false); // The first rendering is slow anywhere, so it gets another try.
        m_timer.start(0);
    }
}

void TimePlayer::stepIfDue() {
    Document& document = m_session.document();
    const auto isOutdated = std::bind_front(&ImageScheduler::isOutdated, &m_session.images());
    if (!m_lastStep || document.isReading() || std::ranges::any_of(allImageRoles, isOutdated)) {
        return;
    }
    const ViewSettings& views = m_session.state().views;
    if (views.maximized == ViewName::Volume) {
        document.updateRenderVolumes();
        if (!document.isCurrent()) {
            return;
        }
    }
    const auto [slowest, fastest] = ViewSettings::timeRateLimits;
    const auto period = std::chrono::duration_cast<Clock::duration>(
        std::chrono::duration<double>(1 / std::clamp(views.timePointsPerSecond, slowest, fastest)));
    const Clock::time_point now = Clock::now();
    const Clock::time_point due = *m_lastStep + period;
    if (now < due) {
        if (due - now > spareForVolumeView && !views.maximized && !document.rendersSlowly()) {
            document.updateRenderVolumes();
        }
        // Not for long, since the rate may change.
        m_timer.start(
            std::min(std::chrono::ceil<std::chrono::milliseconds>(due - now), std::chrono::milliseconds(200)));
        return;
    }
    m_timer.stop();
    m_lastStep = now - due < period / 2 ? due : now; // A late timer does not lower the rate.
    const auto automatic = m_session.automaticEdits();
    edit::stepTime(m_session, 1);
}

} // namespace raysum
