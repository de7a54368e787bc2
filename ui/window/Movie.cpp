#include "ui/window/Movie.h"

#include "core/Error.h"
#include "io/media/MovieWriter.h"
#include "ui/model/Sweep.h"
#include "ui/window/Screenshot.h"

namespace raysum {

void recordMovie(Session& session, const CaptureSettings& capture, const std::string& path,
                 const std::function<QImage()>& draw, const Progress& progress) {
    const QSize size(capture.size->width, capture.size->height);
    requireRecordable(path, size, capture.framesPerSecond, std::ssize(session.scan().anglesDeg));
    MovieWriter writer(path, size, capture.framesPerSecond);
    const auto restore = qScopeGuard([&session, before = session.state()] {
        session.setPlayback(PlaybackState::Stepped); // A failure has ended it.
        session.change([&](ViewerState& state) { state = before; });
        session.setPlayback(PlaybackState::Paused);
    });
    session.setPlayback(PlaybackState::Stepped);
    const Sweep sweep(session);
    const std::vector<double>& anglesDeg = sweep.anglesDeg();
    for (std::size_t frame = 0; frame < anglesDeg.size(); ++frame) {
        const double fractionDone = static_cast<double>(frame) / static_cast<double>(anglesDeg.size());
        if (!sweep.turnTo(session, anglesDeg[frame])) {
            throw Error("the movie was not saved: " + session.validationError().toStdString());
        }
        const QImage image = drawWhenCurrent(session, draw, [&] { progress(fractionDone); });
        if (session.playback() != PlaybackState::Stepped) {
            throw Error("the movie was not saved, because one of its images could not be computed");
        }
        writer.add(image);
    }
    writer.finish();
}

} // namespace raysum
