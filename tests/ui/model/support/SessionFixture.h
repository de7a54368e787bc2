#pragma once

#include "ui/model/Playback.h"
#include "ui/model/TimePlayer.h"

#include <QTest>

namespace raysum::test {

inline constexpr int patienceMs = 60000;

/// A session with an open volume and no window.
class SessionFixture {
public:
    explicit SessionFixture(const QString& source, const BackendChoice& backend = {});
    explicit SessionFixture(const ViewerState& state, const BackendChoice& backend = {});

    Session session;

    /// Waits until nothing is left to load, compute or save. Throws if that never happens.
    void settle();

    /// Both settle first.
    [[nodiscard]] const DisplayImage& image(ImageRole role = ImageRole::Projection);
    /// The warnings and errors since the last call, each after "Warning: " or "Error: ".
    [[nodiscard]] QStringList takeMessages();

private:
    Playback m_playback{session};
    TimePlayer m_timePlayer{session};
    QStringList m_messages;
};

/// That of the projection on show. -1 along an axis, and without one.
double shownAngleDeg(const Session& session);

/// The largest error of the projection, the sinogram and the slice on show against the reference for the session's
/// state, as a fraction of each one's peak. Infinite if one is missing.
double errorOfImages(const Session& session);

} // namespace raysum::test
