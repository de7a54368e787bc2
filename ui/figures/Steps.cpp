#include "ui/figures/Steps.h"

#include "core/Error.h"
#include "core/Format.h"
#include "operations/scan/Slab.h"
#include "ui/model/PlaybackAngles.h"
#include "ui/model/ScanActions.h"
#include "ui/model/TimePlayer.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace raysum {
namespace {

Steps angleSteps(Session& session) {
    const PlaybackAngles sweep(session);
    return {std::ssize(sweep.anglesDeg()),
            [&session, sweep](std::int64_t index) { return sweep.turnTo(session, sweep.anglesDeg().at(index)); }};
}

Steps timeSteps(Session& session) {
    if (timeCountOf(session) == 1) {
        throw UsageError(formatted("--over time needs several time points, and {} has one", session.volume().name));
    }
    return {timeCountOf(session), [&session](std::int64_t time) {
                session.change([=](ViewerState& state) { state.source.time = static_cast<int>(time); });
                return session.state().source.time == time;
            }};
}

/// A projection's slab goes through the volume, also where it does not lie in the slices.
Steps sliceSteps(Session& session, ViewName view) {
    const ResolvedScan& scan = session.scan();
    if (view != ViewName::Projection || !hasSlab(session.state().scan.direction) || scan.axis == scan.rotationAxis) {
        return {session.volume().size()[scan.rotationAxis], [&session](std::int64_t slice) {
                    edit::goToSlice(session, slice);
                    return session.scan().slice == slice;
                }};
    }
    const Slab slab = slabOf(scan, session.volume());
    const double stepCount = std::max(0.0, slab.limitsMm().width() - slab.mm.width()) / slab.along.stepMm;
    return {std::llround(stepCount) + 1, [&session, slab](std::int64_t index) {
                const double lowMm = slab.limitsMm().low + static_cast<double>(index) * slab.along.stepMm;
                edit::setSlab(session, Interval{lowMm, lowMm + slab.mm.width()});
                return index == 0 || session.validationError().isEmpty();
            }};
}

std::string notSaved(const CaptureSettings& capture) {
    return capture.figure.sheet.count ? "the sheet was not saved" : "the movie was not saved";
}

} // namespace

Steps stepsOf(Session& session, const CaptureSettings& capture) {
    if (capture.over == MovieAxis::Angle) {
        return angleSteps(session);
    }
    return capture.over == MovieAxis::Time ? timeSteps(session) : sliceSteps(session, capture.view);
}

QScopeGuard<std::function<void()>> beginSteps(Session& session, MovieAxis over) {
    std::function<void()> restore = [&session, before = session.state()] {
        session.setPlayback(PlaybackState::Stepped); // A failure has ended it.
        session.change([&](ViewerState& state) { state = before; });
        session.setPlayback(PlaybackState::Paused);
    };
    session.setPlayback(over == MovieAxis::Angle ? PlaybackState::Stepped : PlaybackState::RecordedAtRest);
    return qScopeGuard(std::move(restore));
}

void requireRecording(const Session& session, const CaptureSettings& capture) {
    if (!session.isRecording()) {
        throw Error(notSaved(capture) + ", because one of its images could not be computed");
    }
}

void prepareStep(Session& session, const CaptureSettings& capture, const Steps& steps, std::int64_t index,
                 const std::function<void()>& meanwhile) {
    if (!steps.goTo(index)) {
        throw Error(notSaved(capture) + ": " + session.validationError().toStdString());
    }
    Document& document = session.document();
    while (true) {
        meanwhile();
        requireRecording(session, capture);
        if (capture.view == ViewName::Volume || capture.view == ViewName::Window) {
            document.updateRenderVolumes();
        }
        if (document.isCurrent() && session.images().isCurrent()) {
            return;
        }
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
}

} // namespace raysum
