#include "ui/window/Movie.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/media/MovieWriter.h"
#include "operations/scan/Slab.h"
#include "ui/model/HeldContrast.h"
#include "ui/model/ScanActions.h"
#include "ui/model/Sweep.h"
#include "ui/model/TimePlayer.h"
#include "ui/window/Screenshot.h"

#include <QCoreApplication>

namespace raysum {
namespace {

/// The pictures of a movie.
struct MovieSteps {
    std::int64_t count = 0;
    /// Returns false if the session has refused.
    std::function<bool(std::int64_t)> goTo;
};

MovieSteps angleSteps(Session& session) {
    const Sweep sweep(session);
    return {std::ssize(sweep.anglesDeg()),
            [&session, sweep](std::int64_t index) { return sweep.turnTo(session, sweep.anglesDeg().at(index)); }};
}

MovieSteps timeSteps(Session& session) {
    if (timeCountOf(session) == 1) {
        throw UsageError(formatted("--over time needs several time points, and {} has one", session.volume().name));
    }
    return {timeCountOf(session), [&session](std::int64_t time) {
                session.change([=](ViewerState& state) { state.source.time = static_cast<int>(time); });
                return session.state().source.time == time;
            }};
}

/// A projection's slab goes through the volume, also where it does not lie in the slices.
MovieSteps sliceSteps(Session& session, ViewName view) {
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

MovieSteps stepsOf(Session& session, const CaptureSettings& capture) {
    if (capture.over == MovieAxis::Angle) {
        return angleSteps(session);
    }
    return capture.over == MovieAxis::Time ? timeSteps(session) : sliceSteps(session, capture.view);
}

/// Goes to a picture, and handles events until its volume and its images are there.
void prepare(Session& session, const MovieSteps& steps, std::int64_t index, ViewName view,
             const std::function<void()>& meanwhile) {
    if (!steps.goTo(index)) {
        throw Error("the movie was not saved: " + session.validationError().toStdString());
    }
    Document& document = session.document();
    while (true) {
        meanwhile();
        if (!session.isRecording()) {
            throw Error("the movie was not saved, because one of its images could not be computed");
        }
        if (view == ViewName::Volume || view == ViewName::Window) {
            document.updateRenderVolumes();
        }
        if (document.isCurrent() && session.images().isCurrent()) {
            return;
        }
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
}

/// Sets windows that take in the automatic ones of pictures from the first to the last.
void holdContrast(Session& session, const MovieSteps& steps, std::int64_t sampleCount, ViewName view,
                  const Progress& progress) {
    if (sampleCount > 0) {
        session.change([&](ViewerState& state) { session.heldContrast().releaseFrom(state); });
    }
    HeldContrast contrast;
    for (std::int64_t sample = 0; sample < sampleCount; ++sample) {
        prepare(session, steps, sample * (steps.count - 1) / std::max<std::int64_t>(sampleCount - 1, 1), view,
                [&] { progress(static_cast<double>(sample) / static_cast<double>(sampleCount)); });
        contrast.add(session);
    }
    session.change([&](ViewerState& state) { contrast.applyTo(state, true); });
}

} // namespace

void recordMovie(Session& session, const CaptureSettings& capture, const std::string& path,
                 const std::function<QImage()>& draw, const Progress& progress) {
    constexpr std::int64_t mostContrastSamples = 16;
    const QSize size(capture.size->width, capture.size->height);
    const MovieSteps steps = stepsOf(session, capture);
    requireRecordable(path, size, capture.framesPerSecond, steps.count);
    MovieWriter writer(path, size, capture.framesPerSecond);
    const auto restore = qScopeGuard([&session, before = session.state()] {
        session.setPlayback(PlaybackState::Stepped); // A failure has ended it.
        session.change([&](ViewerState& state) { state = before; });
        session.setPlayback(PlaybackState::Paused);
    });
    const bool turns = capture.over == MovieAxis::Angle;
    session.setPlayback(turns ? PlaybackState::Stepped : PlaybackState::RecordedAtRest);

    // The automatic contrast of a projection at an angle is for all angles already.
    const std::int64_t sampleCount = turns ? 0 : std::min(steps.count, mostContrastSamples);
    const double contrastShare = static_cast<double>(sampleCount) / static_cast<double>(sampleCount + 2 * steps.count);
    holdContrast(session, steps, sampleCount, capture.view, partOf(progress, {0, contrastShare}));

    const Progress recording = partOf(progress, {contrastShare, 1});
    for (std::int64_t index = 0; index < steps.count; ++index) {
        const auto meanwhile = [&] { recording(static_cast<double>(index) / static_cast<double>(steps.count)); };
        prepare(session, steps, index, capture.view, meanwhile);
        const QImage image = drawWhenCurrent(session, draw, meanwhile);
        if (!session.isRecording()) {
            throw Error("the movie was not saved, because one of its images could not be computed");
        }
        writer.add(image);
    }
    writer.finish();
}

} // namespace raysum
