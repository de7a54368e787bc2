#include "ui/window/ExportController.h"

#include "core/Error.h"
#include "gpu/Cuda.h"
#include "io/ImageWriter.h"
#include "io/media/MovieWriter.h"
#include "operations/display/XrayWindow.h"
#include "operations/settings/SessionFile.h"
#include "ui/dialogs/SaveDialog.h"
#include "ui/dialogs/ScreenshotDialog.h"
#include "ui/display/SaveImage.h"
#include "ui/window/Movie.h"

#include <QApplication>
#include <QClipboard>
#include <QDir>
#include <QElapsedTimer>
#include <QProgressDialog>

namespace raysum {
namespace {

/// Runs drawing on the GUI thread, behind a progress dialog if it takes longer than `quietMs`. Throws Cancelled and
/// Error.
void withProgress(MainWindow& window, const QString& title, int quietMs,
                  const std::function<void(const Progress&)>& work) {
    QProgressDialog dialog(title, ExportController::tr("Cancel"), 0, 100, &window);
    dialog.setWindowTitle(title);
    dialog.setWindowModality(Qt::WindowModal);
    dialog.setAutoReset(false);
    QElapsedTimer clock;
    clock.start();
    // No event is handled before the dialog shields the window, so nothing can change what is being drawn.
    const Progress progress = [&](double fractionDone) {
        if (clock.elapsed() > quietMs) {
            dialog.show();
            dialog.setValue(qRound(100 * fractionDone));
            QCoreApplication::processEvents();
        }
        if (dialog.wasCanceled()) {
            throw Cancelled();
        }
    };
    work(progress);
}

QImage draw(MainWindow& window, const ViewerState& choice, const Progress& progress) {
    const QSize size(choice.size->width, choice.size->height);
    return choice.view == ViewName::Window ? renderWindow(window, size, choice.plain, progress)
                                           : renderView(window.views().view(choice.view), size, choice.plain, progress);
}

} // namespace

ExportController::ExportController(MainWindow& window)
    : QObject(&window), m_window(window), m_session(window.session()) {}

void ExportController::askForScreenshot() {
    m_session.setPlaying(false);
    ScreenshotDialog dialog(m_window);
    if (dialog.exec() != QDialog::Accepted) {
        return;
    }
    ViewerState choice;
    dialog.applyTo(choice);
    const QString ending = choice.view == ViewName::Window ? "window" : viewTitle(choice.view).toLower();
    switch (dialog.destination()) {
    case ScreenshotDialog::Destination::Command:
        choice.output = (suggestedName(ending) + ".png").toStdString();
        m_session.runWhenUpToDate([this, choice] { copyCommand(screenshotCall(choice)); });
        break;
    case ScreenshotDialog::Destination::Clipboard:
        takeScreenshot(choice);
        break;
    case ScreenshotDialog::Destination::File:
        choice.output = askForPath(tr("Save Screenshot"), ending, imageFileExtensions());
        if (!choice.output.empty()) {
            takeScreenshot(choice);
        }
    }
}

void ExportController::askForMovie() {
    m_session.setPlaying(false);
    ScreenshotDialog dialog(m_window, true);
    if (dialog.exec() != QDialog::Accepted) {
        return;
    }
    ViewerState choice;
    dialog.applyTo(choice);
    if (dialog.destination() == ScreenshotDialog::Destination::Command) {
        choice.output = suggestedName("sweep.mp4").toStdString();
        CommandInvocation call = screenshotCall(choice);
        call.command = Command::Movie;
        call.options.framesPerSecond = choice.framesPerSecond;
        copyCommand(call);
        return;
    }
    std::vector<std::string> extensions = movieFileExtensions();
    extensions.emplace_back(".png");
    choice.output = askForPath(tr("Save Movie"), "sweep", extensions);
    if (QString::fromStdString(choice.output).endsWith(".png", Qt::CaseInsensitive)) {
        choice.output.resize(choice.output.size() - 4); // A folder of frames.
    }
    if (!choice.output.empty()) {
        // Not from inside a job's delivery, since recording waits for more of them.
        m_session.runWhenUpToDate(
            [this, choice] { QTimer::singleShot(0, this, [this, choice] { makeMovie(choice); }); });
    }
}

void ExportController::makeMovie(const ViewerState& choice) {
    try {
        withProgress(m_window, tr("Recording the movie"), -1, [&](const Progress& progress) {
            recordMovie(m_session, choice, [&] { return draw(m_window, choice, ignoreProgress); }, progress);
        });
        m_session.report(Severity::Note, tr("Saved %1").arg(QString::fromStdString(choice.output)));
    } catch (const Cancelled&) {
        m_session.report(Severity::Note, tr("The movie was cancelled"));
    } catch (const Error& error) {
        m_session.report(Severity::Error, QString::fromUtf8(error.what()));
    }
}

void ExportController::copyScreenshot() {
    const View& view = m_window.views().view(m_session.activeView());
    const QSize size = view.size() * view.devicePixelRatio();
    takeScreenshot({.view = view.name(), .size = PixelSize{size.width(), size.height()}});
}

CommandInvocation ExportController::screenshotCall(const ViewerState& choice) const {
    ViewerState options = m_session.state();
    options.view = choice.view;
    options.size = choice.size;
    options.plain = choice.plain;
    options.output = choice.output;
    const DisplayImage* projection = m_session.images().displayImage(ImageRole::Projection);
    if (options.depthMm && !options.views.projection.window && projection != nullptr) {
        // A slab's automatic contrast comes from the angle at which it was set.
        putWindow(options.views.projection, projection->valueSample->autoWindow(),
                  options.scan.mode == ProjectionMode::Xray);
    }
    return withBackendInUse({Command::Screenshot, options});
}

CommandInvocation ExportController::withBackendInUse(CommandInvocation call) const {
    // The back ends differ in their last digits, and the CPU may have taken over from a GPU.
    const DisplayImage* projection = m_session.images().displayImage(ImageRole::Projection);
    if (call.options.backend == BackendKind::Auto && projection != nullptr && projection->backend == BackendKind::Cpu &&
        !cudaUnavailableReason()) {
        call.options.backend = BackendKind::Cpu;
    }
    return call;
}

void ExportController::takeScreenshot(const ViewerState& choice) {
    m_session.runWhenUpToDate([this, choice] {
        try {
            QImage image;
            withProgress(m_window, tr("Drawing the screenshot"), 300,
                         [&](const Progress& progress) { image = draw(m_window, choice, progress); });
            if (choice.output.empty()) {
                QApplication::clipboard()->setImage(image);
                m_session.report(Severity::Note, tr("Copied the picture"));
            } else {
                m_session.save(choice.output,
                               [image, call = screenshotCall(choice)] { saveImage(call.options.output, image, call); });
            }
        } catch (const Cancelled&) {
            m_session.report(Severity::Note, tr("The screenshot was cancelled"));
        } catch (const Error& error) {
            m_session.report(Severity::Error, QString::fromUtf8(error.what()));
        }
    });
}

void ExportController::askToExportValues(ViewName view) {
    m_session.setPlaying(false);
    const std::string path = askForPath(tr("Export Values"), viewTitle(view).toLower(), valueFileExtensions());
    if (path.empty()) {
        return;
    }
    m_session.runWhenUpToDate([this, view, path] {
        const DisplayImage* displayImage = m_session.images().displayImage(imageRoleOf(view));
        if (displayImage == nullptr) {
            m_session.report(Severity::Error, tr("Nothing was exported, because this picture could not be computed"));
            return;
        }
        m_session.save(path, [path, result = displayImage->result,
                              spacingMm = resultSpacingMm(m_session.volume(), displayImage->request)] {
            writeImage(path, result->values(), spacingMm);
        });
    });
}

void ExportController::copyValuesCommand(ViewName view) {
    if (view == ViewName::Reconstruction) {
        m_session.report(Severity::Note,
                         tr("This takes two commands: raysum sinogram, with parallel sums, and raysum reconstruct"));
        return;
    }
    CommandInvocation call = withBackendInUse(valuesCall(m_session.state(), m_session.scan(), view));
    call.options.output = suggestedName(viewTitle(view).toLower()).toStdString() + valueFileExtensions().front();
    copyCommand(call);
}

void ExportController::copyCommand(const CommandInvocation& call) {
    const QString text = QString::fromStdString(commandText(call));
    QApplication::clipboard()->setText(text);
    m_session.report(Severity::Note, tr("Copied: %1").arg(text));
}

void ExportController::askToSaveView() {
    m_session.setPlaying(false);
    if (const std::string path = askForPath(tr("Save View"), "view", {".json"}); !path.empty()) {
        m_session.save(path, [path, options = m_session.state()] { saveSession(path, options); });
        m_window.preferences().addRecentFile(QString::fromStdString(path));
    }
}

QString ExportController::suggestedName(const QString& ending) const {
    const QString stem = QString::fromStdString(m_session.volume().name).remove("phantom:").section('.', 0, 0);
    return QString("%1-%2").arg(stem.isEmpty() || stem.startsWith('-') ? "raysum" : stem, ending).replace(':', '-');
}

std::string ExportController::askForPath(const QString& title, const QString& ending,
                                         const std::vector<std::string>& extensions) {
    QString& folder = m_window.preferences().folder;
    const QString path = askWhereToSave(m_window, title, QDir(folder).filePath(suggestedName(ending)), extensions);
    if (!path.isEmpty()) {
        folder = QFileInfo(path).absolutePath();
    }
    return path.toStdString();
}

} // namespace raysum
