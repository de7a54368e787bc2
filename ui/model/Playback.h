#pragma once

#include "ui/model/Session.h"

#include <QTimer>

namespace raysum {

/// The sinogram's row whose rays are nearest to those of an angle.
struct SinogramRow {
    std::int64_t index = 0;
    bool opposite = false; ///< The row was taken from the other side, so it is the mirror image.
    bool covered = false;  ///< False where the angle lies in a gap of the sweep.
};

SinogramRow nearestSinogramRow(const std::vector<double>& anglesDeg, double angleDeg);

/// Steps through the sweep's angles, again and again, while the session is playing. It keeps to the clock,
/// so a slow back end skips angles.
class Playback : public QObject {
public:
    explicit Playback(Session& session);

private:
    void followSession();
    void step();

    Session& m_session;
    QTimer m_timer;
    QElapsedTimer m_clock;
    double m_startFraction = 0;
    bool m_followsSinogram = true;
    double m_offsetDeg = 0; ///< A sweep that starts from the opposite side stays there.
};

} // namespace raysum
