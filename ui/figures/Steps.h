#pragma once

#include "ui/model/Session.h"

#include <QCoreApplication>
#include <QScopeGuard>

namespace raysum {

/// The angles, the time points or the slices that a movie or a sheet goes through.
struct Steps {
    std::int64_t count = 0;
    /// Returns false if the session has refused.
    std::function<bool(std::int64_t)> goTo;
};

/// Throws UsageError where there is no time to step through.
Steps stepsOf(Session& session, const CaptureSettings& capture);

/// Makes the session record, and leaves it as it was when the guard ends.
[[nodiscard]] QScopeGuard<std::function<void()>> beginSteps(Session& session, MovieAxis over);

/// Throws Error if an image has failed since beginSteps().
void requireRecording(const Session& session, const CaptureSettings& capture);

/// Goes to a step, and handles events until its volume and its images are there. Throws Error, or what `meanwhile`
/// throws.
void prepareStep(Session& session, const CaptureSettings& capture, const Steps& steps, std::int64_t index,
                 const std::function<void()>& meanwhile);

/// Handles events until `draw` has drawn the images of the session's state. `meanwhile` may throw to end that.
template <typename Draw>
auto drawWhenCurrent(const Session& session, const Draw& draw, const std::function<void()>& meanwhile) {
    while (true) {
        meanwhile();
        if (!session.images().isCurrent()) {
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
            continue;
        }
        // Drawing is what finds out whether interop works. If it does not, the images are made again.
        if (auto drawn = draw(); session.images().isCurrent()) {
            return drawn;
        }
    }
}

} // namespace raysum
