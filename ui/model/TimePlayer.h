#pragma once

#include "ui/model/Session.h"

#include <QTimer>

namespace raysum {

int timeCountOf(const Session& session);
/// That of the controls, which may be ahead of the images.
int timeOf(const Session& session);

namespace edit {

/// The automatic windows become set ones, so that the contrast holds still.
void goToTime(Session& session, int time);
/// From the last time point it goes on to the first.
void stepTime(Session& session, int steps);

} // namespace edit

/// Steps through the time points, again and again, while the session plays them. It shows every one, so a slow disk or
/// back end lowers the rate.
class TimePlayer : public QObject {
public:
    explicit TimePlayer(Session& session);

private:
    using Clock = std::chrono::steady_clock;

    void followSession();
    void stepIfDue();

    Session& m_session;
    QTimer m_timer;
    std::optional<Clock::time_point> m_lastStep; ///< None while it is paused.
};

} // namespace raysum
