#pragma once

#include "ui/model/Session.h"

namespace raysum {

/// The angles that playback and a movie step through, at the view's elevation.
///
/// As a rule they are the sinogram's. Half a turn does not show all sides in a free view, so there the default range is
/// a full turn; a C-arm's angles run towards LAO. A patient's MIP or MinIP makes a full turn too, from the front.
class PlaybackAngles {
public:
    explicit PlaybackAngles(const Session& session);

    [[nodiscard]] const std::vector<double>& anglesDeg() const { return m_anglesDeg; }

    /// The view's angle, in the terms of anglesDeg().
    [[nodiscard]] double currentDeg() const { return m_currentDeg; }

    /// Whether it goes through the sinogram row by row.
    [[nodiscard]] bool followsSinogram() const { return m_followsSinogram; }

    /// Returns false if the session has refused the turn.
    bool turnTo(Session& session, double angleDeg) const;

private:
    std::vector<double> m_anglesDeg;
    double m_currentDeg = 0;
    bool m_countsFromFront = false;
    bool m_followsSinogram = true;
};

} // namespace raysum
