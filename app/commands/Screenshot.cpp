// The commands screenshot and movie, which draw with the viewer's own views.

#include "ui/window/Screenshot.h"

#include "app/GuiApplication.h"
#include "app/commands/CommandRun.h"
#include "app/commands/Commands.h"
#include "io/media/MovieWriter.h"
#include "io/media/RasterWriter.h"
#include "ui/window/MainWindow.h"
#include "ui/window/Movie.h"

#include <QJsonArray>
#include <QTimer>

namespace raysum {
namespace {

constexpr PixelSize defaultWindowSize{1400, 900};
constexpr PixelSize defaultViewSize{1000, 800};

/// Runs the event loop until the images are there. Throws what the session failed with.
void settle(Session& session, const JobContext& job) {
    QTimer poll;
    poll.start(std::chrono::milliseconds(200));
    while (!session.isSettled()) {
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        if (const auto activity = session.activity()) {
            job.step(activity->title.toStdString())(activity->fractionDone);
        }
    }
    QCoreApplication::processEvents();
    session.rethrowFailure();
}

void warnOfNotes(const Session& session, const ViewerSettings& settings, const JobContext& job) {
    const bool wantsSinogram = settings.state.scan.slice || settings.capture.view == ViewName::Sinogram;
    for (const std::string& note : {session.scan().note, session.scan().detectorNote,
                                    wantsSinogram ? session.scan().sinogramNote : std::string()}) {
        if (!note.empty()) {
            job.warn(note);
        }
    }
}

} // namespace

void runCapture(Command command, const ViewerSettings& settings, const std::string& batchSource) {
    const std::string& path = settings.output.path;
    const bool isMovie = command == Command::Movie;
    CaptureSettings capture = settings.capture;
    const bool wholeWindow = capture.view == ViewName::Window;
    capture.size = capture.size.value_or(wholeWindow ? defaultWindowSize : defaultViewSize);
    const QSize size(capture.size->width, capture.size->height);
    if (isMovie) {
        const bool turns = capture.over == MovieAxis::Angle; // Otherwise only the source tells how long it is.
        requireRecordable(path, size, capture.framesPerSecond,
                          turns ? std::ssize(anglesDegOf(settings.state.scan.angles, 1)) : 1);
    }

    CommandRun run(settings.runtime, batchSource);
    const JobContext& job = run.job();
    const auto application = batchSource.empty() ? startGui() : nullptr; // A batch has one for all.
    Session session(job.backend, settings.runtime, settings.appearance);
    QObject::connect(&session, &Session::reported, [&](Severity severity, const QString& message) {
        if (severity == Severity::Warning) {
            job.warn(message.toStdString());
        }
    });
    ViewerState state = settings.state;
    state.source.level = state.source.level.value_or(0); // A picture must not depend on the memory that is free.
    session.open(state, capture.view);
    const auto window = wholeWindow ? std::make_unique<MainWindow>(session) : nullptr;
    const auto view = wholeWindow ? nullptr : makeView(session, capture.view);
    QWidget& widget = wholeWindow ? static_cast<QWidget&>(*window) : *view;
    widget.setAttribute(Qt::WA_DontShowOnScreen);
    widget.show();
    settle(session, job);
    warnOfNotes(session, settings, job);

    const Progress progress = job.step(isMovie ? "Recording" : "Drawing");
    const auto draw = [&, ofImage = isMovie ? ignoreProgress : progress] {
        return wholeWindow ? renderWindow(*window, size, capture.plain, ofImage)
                           : renderView(*view, size, capture.plain, ofImage);
    };
    if (isMovie) {
        recordMovie(session, capture, path, draw, [&](double fractionDone) {
            session.rethrowFailure();
            progress(fractionDone);
        });
    } else {
        const QImage image = drawWhenCurrent(session, draw, [&] { session.rethrowFailure(); });
        saveImage(path, image, sharedCommandText(invocationOf(command, settings.state.source.path, settings)),
                  job.step("Writing"));
    }
    if (settings.output.json) {
        QJsonObject json = run.jsonOf(session.images().displayImage(ImageRole::Projection)->backend);
        json["display"] = session.images().displayPath();
        json["output"] = QString::fromStdString(path);
        json["size"] = QJsonArray{size.width(), size.height()};
        run.printJson(json);
    }
}

} // namespace raysum
