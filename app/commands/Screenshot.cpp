// The commands screenshot and movie, which draw with the viewer's own views.

#include "ui/window/Screenshot.h"

#include "app/GuiApplication.h"
#include "app/commands/CommandRun.h"
#include "app/commands/Commands.h"
#include "io/media/MovieWriter.h"
#include "ui/window/MainWindow.h"
#include "ui/window/Movie.h"

#include <QJsonArray>
#include <QTimer>

namespace raysum {
namespace {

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
    requireDrawable(capture, path);
    QSize size;
    if (isMovie) {
        capture.size = capture.size.value_or(wholeWindow ? defaultWindowSize : defaultViewSize);
        size = {capture.size->width, capture.size->height};
        // Otherwise only the source tells how many frames there are.
        const bool hasAllAngles =
            capture.over == MovieAxis::Angle && (capture.framesPerSecond || !mostFramesPerSecond(path));
        requireRecordable(path, size, capture.framesPerSecond.value_or(1),
                          hasAllAngles ? std::ssize(anglesDegOf(settings.state.scan.angles, 1)) : 1);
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

    const Progress progress = [&session, step = job.step(isMovie ? "Recording" : "Drawing")](double fractionDone) {
        session.rethrowFailure();
        step(fractionDone);
    };
    const FigureRequest request{capture, isMovie ? FigureFormat::Raster : figureFormatOf(path),
                                sharedCommandText(invocationOf(command, settings.state.source.path, settings))};
    const auto draw = [&](const Progress& ofPicture) {
        return wholeWindow ? drawFigure(*window, request, ofPicture) : drawFigure(session, *view, request, ofPicture);
    };
    if (isMovie) {
        recordMovie(session, capture, path, [&] { return draw(ignoreProgress).image; }, progress);
    } else {
        const Figure figure = draw(progress);
        if (!figure.warning.isEmpty()) {
            job.warn(figure.warning.toStdString());
        }
        size = figure.pixels;
        saveFigure(path, figure, request.command, job.step("Writing"));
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
