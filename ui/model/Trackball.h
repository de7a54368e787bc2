#pragma once

#include "ui/model/Session.h"

#include <QPointF>

namespace raysum {

/// One drag in the projection. It turns the volume in two angles, so that the near side follows the mouse and the head
/// stays up. The elevation rests at 0 for a few pixels, which keeps a sideways drag in the sinogram's plane.
class Trackball {
public:
    explicit Trackball(Session& session) : m_session(session) {}

    /// `pixels` counts from where the drag began. `oneAngle` drops the smaller of its two parts.
    void move(const QPointF& pixels, bool oneAngle);

private:
    [[nodiscard]] CircularGeometry startFor(const QPointF& pixels) const;

    Session& m_session;
    std::optional<CircularGeometry> m_start;
};

} // namespace raysum
