#include "ui/files/Movie.h"

#include "core/Error.h"
#include "io/AtomicFile.h"
#include "io/MovieWriter.h"
#include "ui/model/Edits.h"

#include <QCoreApplication>

namespace raysum {

void recordMovie(Session& session, const Options& choice, const std::function<QImage()>& draw,
                 const Progress& progress) {
    requireOtherThan(session.options().source.path, choice.output);
    MovieWriter writer(choice.output, {choice.size->width, choice.size->height}, choice.framesPerSecond);
    // Between an axis and an angle the session drops the projection's contrast and zoom, so both are put back.
    const Options before = session.options();
    const auto keepLook = [&] {
        session.change([&](Options& options) { options.projectionLook = before.projectionLook; });
    };
    const auto restore = qScopeGuard([&] {
        session.setPlayback(Playback::Paused);
        session.change([&](Options& options) { options = before; });
        keepLook();
    });
    session.setPlayback(Playback::Stepped);
    const std::vector<double> anglesDeg = session.setup().anglesDeg;
    for (std::size_t frame = 0; frame < anglesDeg.size(); ++frame) {
        const double fractionDone = static_cast<double>(frame) / static_cast<double>(anglesDeg.size());
        edit::turnTo(session, anglesDeg[frame]);
        keepLook();
        // Drawing is what finds out whether interop works. If it does not, the pictures are made again.
        QImage image;
        while (image.isNull() || !session.pictures().isCurrent()) {
            progress(fractionDone);
            if (session.pictures().isCurrent()) {
                image = draw();
            } else {
                image = {};
                QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
            }
        }
        if (session.playback() != Playback::Stepped) {
            throw Error("the movie was not saved, because one of its pictures could not be computed");
        }
        writer.add(image);
    }
    writer.finish();
}

} // namespace raysum
