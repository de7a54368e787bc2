#include "ui/window/Movie.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/media/MovieWriter.h"
#include "ui/figures/Steps.h"
#include "ui/model/HeldContrast.h"
#include "ui/model/PlaybackAngles.h"
#include "ui/model/TimePlayer.h"

#include <algorithm>
#include <cmath>

namespace raysum {
namespace {

struct MovieTiming {
    std::int64_t frameCount = 0;
    double framesPerSecond = 0;
};

/// A length that is too short for the format's highest rate leaves out steps, as the window does when it plays.
MovieTiming timingOf(const Session& session, const CaptureSettings& capture, const std::string& path,
                     std::int64_t stepCount) {
    if (capture.framesPerSecond) {
        return {stepCount, *capture.framesPerSecond};
    }
    const std::optional<double> mostRate = mostFramesPerSecond(path);
    if (!mostRate) {
        return {stepCount, 1};
    }
    const double seconds = capture.durationSeconds.value_or(playedSeconds(session, capture.over));
    const auto steps = static_cast<double>(stepCount);
    const double frames = std::ceil(steps / std::ceil(steps / (seconds * *mostRate)));
    if (frames / seconds < leastFramesPerSecond) {
        throw UsageError(formatted("a --duration of {} s is too long for {} frames: each may last {} s at most",
                                   seconds, frames, 1 / leastFramesPerSecond));
    }
    return {std::llround(frames), std::min(frames / seconds, *mostRate)};
}

/// Half a turn ends on the mirror image of its start, so a loop would jump. A sweep that builds the sinogram or the
/// reconstruction up starts again from nothing anyway, and keeps its angles.
void completeTurn(Session& session, const CaptureSettings& capture) {
    const ViewerState& state = session.state();
    const auto* even = std::get_if<EvenAngles>(&state.scan.angles);
    const bool buildsUp =
        capture.view == ViewName::Sinogram || isDerivedFromSlice(capture.view) ||
        (capture.view == ViewName::Window && std::ranges::any_of(shownViews(state), isDerivedFromSlice));
    if (capture.over == MovieAxis::Angle && even != nullptr && !even->rangeDeg && !buildsUp &&
        PlaybackAngles(session).followsSinogram()) {
        session.change([](ViewerState& changed) { makeEven(changed.scan.angles).rangeDeg = Interval{0, 360}; });
    }
}

/// Sets windows that take in the automatic ones of pictures from the first to the last.
void holdContrast(Session& session, const CaptureSettings& capture, const Steps& steps, std::int64_t sampleCount,
                  const Progress& progress) {
    if (sampleCount > 0) {
        session.change([&](ViewerState& state) { session.heldContrast().releaseFrom(state); });
    }
    HeldContrast contrast;
    for (std::int64_t sample = 0; sample < sampleCount; ++sample) {
        prepareStep(session, capture, steps, sample * (steps.count - 1) / std::max<std::int64_t>(sampleCount - 1, 1),
                    [&] { progress(static_cast<double>(sample) / static_cast<double>(sampleCount)); });
        contrast.add(session, true);
    }
    session.change([&](ViewerState& state) { contrast.applyTo(state, true); });
}

} // namespace

double playedSeconds(const Session& session, MovieAxis over) {
    const ViewSettings& views = session.state().views;
    const auto [slowest, fastest] = ViewSettings::timeRateLimits;
    return over == MovieAxis::Time ? timeCountOf(session) / std::clamp(views.timePointsPerSecond, slowest, fastest)
                                   : views.sweepSeconds;
}

void recordMovie(Session& session, const CaptureSettings& capture, const std::string& path,
                 const std::function<QImage()>& draw, const Progress& progress) {
    constexpr std::int64_t mostContrastSamples = 16;
    const QSize size(capture.size->width, capture.size->height);
    const auto restore = beginSteps(session, capture.over);
    if (!capture.framesPerSecond && mostFramesPerSecond(path)) {
        completeTurn(session, capture);
    }
    const Steps steps = stepsOf(session, capture);
    const MovieTiming timing = timingOf(session, capture, path, steps.count);
    const std::int64_t frameCount = timing.frameCount;
    requireRecordable(path, size, timing.framesPerSecond, frameCount);
    MovieWriter writer(path, size, timing.framesPerSecond);

    // The automatic contrast of a projection at an angle is for all angles already.
    const std::int64_t sampleCount = capture.over == MovieAxis::Angle ? 0 : std::min(steps.count, mostContrastSamples);
    const double contrastShare = static_cast<double>(sampleCount) / static_cast<double>(sampleCount + 2 * frameCount);
    holdContrast(session, capture, steps, sampleCount, partOf(progress, {0, contrastShare}));

    const Progress recording = partOf(progress, {contrastShare, 1});
    for (std::int64_t frame = 0; frame < frameCount; ++frame) {
        prepareStep(session, capture, steps, frame * steps.count / frameCount,
                    [&] { recording(static_cast<double>(frame) / static_cast<double>(frameCount)); });
        const QImage image = draw();
        requireRecording(session, capture);
        writer.add(image);
    }
    writer.finish();
}

} // namespace raysum
