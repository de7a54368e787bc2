#include "ui/window/ExportController.h"

#include "core/Error.h"
#include "core/geometry/ResultGeometry.h"
#include "gpu/Cuda.h"
#include "io/ImageWriter.h"
#include "io/media/MovieWriter.h"
#include "operations/Convert.h"
#include "operations/OutputPath.h"
#include "operations/Project.h"
#include "operations/display/UprightValues.h"
#include "operations/reconstruction/ScanPlan.h"
#include "operations/scan/ScanCommands.h"
#include "operations/settings/FilesOf.h"
#include "operations/settings/LayerOptions.h"
#include "ui/dialogs/SaveDialog.h"
#include "ui/dialogs/ScreenshotDialog.h"
#include "ui/model/LayerExports.h"
#include "ui/model/ShownLayers.h"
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

/// Those that keep the position in the world come first.
std::vector<std::string> volumeFileExtensions() {
    std::vector<std::string> extensions = valueFileExtensions();
    std::ranges::stable_partition(extensions, keepsWorldPosition);
    return extensions;
}

bool refusesSpectrum(Session& session, ViewName view) {
    if (view == ViewName::Fourier) {
        session.report(Severity::Note, ExportController::tr("A spectrum can be saved only as a screenshot"));
    }
    return view == ViewName::Fourier;
}

void warnOfLostPosition(Session& session, const ImageGeometry& geometry, const std::string& path) {
    for (const std::string& warning : lostPositionWarnings(geometry, path)) {
        session.report(Severity::Warning, QString::fromStdString(warning));
    }
}

/// For a file's name, which tells which layer it holds.
QString layerPrefix(const Session& session, const Layer& layer) {
    if (layer.id.kind == LayerKind::Channel) {
        return session.state().layers.allChannels ? QString("channel%1-").arg(layer.id.index) : QString();
    }
    return layer.id == labelsLayer ? "labels-" : QString::fromStdString(overlayOptionName(layer.id.index)) + '-';
}

ImageMetadata exportedMetadata(const Session& session, const DisplayImage& image) {
    ImageMetadata metadata = resultMetadata(session.geometry(), image.request);
    if (!session.showsScan()) {
        return metadata;
    }
    const ScanPlan& plan = *session.measuredScan().plan;
    if (asProjection(image.request) != nullptr && plan.grid.spacingKnown.z) {
        metadata.geometry.setSpacing(Axis::Y, plan.geometry.rowPitchMm);
    } else if (stageOf(session.state()) == ScanStage::Raw) {
        metadata.sinogram.reset(); // It would call the counts line integrals.
    } else if (metadata.sinogram) {
        metadata.sinogram->background = plan.background;
    }
    return metadata;
}

/// The automatic contrast of a slab or a free view comes from the direction in which that began, so a command or a
/// saved view has to state it.
bool contrastDependsOnStart(const ResolvedScan& scan) {
    return scan.depthMm || scan.freeGeometry;
}

QString valuesEnding(const Session& session, ViewName view) {
    return layerPrefix(session, exportedLayer(session, view)) + viewTitle(view).toLower();
}

} // namespace

ExportController::ExportController(MainWindow& window)
    : QObject(&window), m_window(window), m_session(window.session()) {}

void ExportController::askForScreenshot() {
    m_session.pause();
    ScreenshotDialog dialog(m_window);
    if (dialog.exec() != QDialog::Accepted) {
        return;
    }
    const CaptureSettings capture = dialog.capture();
    const QString shown = capture.view == ViewName::Window ? "window" : viewTitle(capture.view).toLower();
    const QString ending = capture.figure.sheet.count ? shown + "-sheet" : shown;
    switch (dialog.destination()) {
    case ScreenshotDialog::Destination::Command:
        m_session.runWhenUpToDate([=, this] {
            if (!refusesUnsavedVolume()) {
                copyCommand(
                    captureCommand(Command::Screenshot, capture, (suggestedName(ending) + ".png").toStdString()));
            }
        });
        break;
    case ScreenshotDialog::Destination::Clipboard:
        takeScreenshot(capture, {});
        break;
    case ScreenshotDialog::Destination::File:
        if (const std::string path = askForPath(tr("Save Screenshot"), ending, figureFileExtensions()); !path.empty()) {
            takeScreenshot(capture, path);
        }
    }
}

void ExportController::askForMovie() {
    m_session.pause();
    ScreenshotDialog dialog(m_window, true);
    if (dialog.exec() != QDialog::Accepted) {
        return;
    }
    const CaptureSettings capture = dialog.capture();
    const QString ending = QStringList{"sweep", "time", "slices"}.at(static_cast<int>(capture.over));
    if (dialog.destination() == ScreenshotDialog::Destination::Command) {
        if (!refusesUnsavedVolume()) {
            copyCommand(captureCommand(Command::Movie, capture, suggestedName(ending + ".mp4").toStdString()));
        }
        return;
    }
    std::vector<std::string> extensions = movieFileExtensions();
    extensions.emplace_back(".png");
    std::string path = askForPath(tr("Save Movie"), ending, extensions);
    if (hasExtension(path, ".png")) {
        path.resize(path.size() - 4); // A folder of frames.
    }
    if (!path.empty()) {
        m_session.runWhenUpToDate([=, this] { makeMovie(capture, path); });
    }
}

void ExportController::makeMovie(const CaptureSettings& capture, const std::string& path) {
    try {
        requireSafeExport(m_session.state(), {.path = path, .extensions = movieFileExtensions(), .mayBeFrames = true});
        withProgress(m_window, tr("Recording the movie"), -1, [&](const Progress& progress) {
            recordMovie(m_session, capture, path, [&] { return drawFigure(m_window, {capture}).image; }, progress);
        });
        m_session.report(Severity::Note, tr("Saved %1").arg(QString::fromStdString(path)));
    } catch (const Cancelled&) {
        m_session.report(Severity::Note, tr("The movie was cancelled"));
    } catch (const std::exception& error) { // Qt's event loop lets none through.
        m_session.report(Severity::Error, QString::fromUtf8(error.what()));
    }
}

void ExportController::copyScreenshot() {
    const View& view = m_window.views().view(m_session.activeView());
    const QSize size = view.size() * view.devicePixelRatio();
    takeScreenshot({.view = view.name(), .size = PixelSize{size.width(), size.height()}}, {});
}

ViewerSettings ExportController::currentSettings(const std::string& output) const {
    ViewerSettings settings{.state = m_session.state(),
                            .appearance = m_session.appearance(),
                            .runtime = m_session.runtime(),
                            .output = {output}};
    // The back ends differ in their last digits, and the CPU may have taken over from a GPU.
    const DisplayImage* projection = m_session.images().displayImage(ImageRole::Projection);
    if (settings.runtime.backend == BackendKind::Auto && projection != nullptr &&
        projection->backend == BackendKind::Cpu && !cudaUnavailableReason()) {
        settings.runtime.backend = BackendKind::Cpu;
    }
    return settings;
}

CommandInvocation ExportController::captureCommand(Command command, const CaptureSettings& capture,
                                                   const std::string& path) const {
    ViewerSettings settings = currentSettings(path);
    settings.capture = capture;
    if (contrastDependsOnStart(m_session.scan()) && capture.over == MovieAxis::Angle) {
        fixWindows(m_session, ViewName::Projection, settings.state);
    }
    return invocationOf(command, settings.state.source.path, settings);
}

void ExportController::takeScreenshot(const CaptureSettings& capture, const std::string& path) {
    m_session.runWhenUpToDate([=, this] {
        try {
            requireDrawable(capture, path);
            const FigureRequest request{capture, figureFormatOf(path),
                                        path.empty() || m_session.reconstructedFrom()
                                            ? std::string()
                                            : sharedCommandText(captureCommand(Command::Screenshot, capture, path))};
            Figure figure;
            // A sheet handles events from its first step on.
            withProgress(m_window, tr("Drawing the screenshot"), capture.figure.sheet.count ? -1 : 300,
                         [&](const Progress& progress) { figure = drawFigure(m_window, request, progress); });
            if (path.empty()) {
                QApplication::clipboard()->setImage(figure.image);
                m_session.report(Severity::Note, tr("Copied the screenshot"));
            } else {
                m_session.save(path, std::bind_front(saveFigure, path, figure, request.command));
            }
        } catch (const Cancelled&) {
            m_session.report(Severity::Note, tr("The screenshot was cancelled"));
        } catch (const std::exception& error) {
            m_session.report(Severity::Error, QString::fromUtf8(error.what()));
        }
    });
}

void ExportController::askToExportValues(ViewName view) {
    if (refusesSpectrum(m_session, view)) {
        return;
    }
    m_session.pause();
    const std::string path = askForPath(tr("Export Values"), valuesEnding(m_session, view), valueFileExtensions());
    if (!path.empty()) {
        exportImage(view, path, false);
    }
}

void ExportController::exportImage(ViewName view, const std::string& path, bool keepsDimensions) {
    m_session.runWhenUpToDate([=, this] {
        const DisplayImage* image = imageOf(m_session, view, exportedLayer(m_session, view));
        if (image == nullptr) {
            m_session.report(Severity::Error, tr("Nothing was exported, because this image could not be computed"));
            return;
        }
        ImageMetadata metadata = keepsDimensions
                                     ? ImageMetadata{projectionInWorld(m_session.geometry(), image->request)}
                                     : exportedMetadata(m_session, *image);
        if (keepsDimensions) {
            warnOfLostPosition(m_session, metadata.geometry, path);
        }
        const ImagePtr result = image->depthCoding ? image->depthCoding->depths : image->result;
        const ImagePlane layout =
            m_window.preferences().exportsUpright && !keepsDimensions ? image->layout : ImagePlane();
        metadata.geometry = uprightGeometry(metadata.geometry, layout);
        m_session.save(path, [=](const Progress& progress) {
            const Shape shape = keepsDimensions ? shapeOf(metadata.geometry.size) : result->shape();
            writeImage(path, uprightValues(result->values().reshaped(shape), layout), metadata, progress);
        });
    });
}

void ExportController::copyValuesCommand(ViewName view) {
    if (refusesUnsavedVolume() || refusesSpectrum(m_session, view)) {
        return;
    }
    if (view == ViewName::Reconstruction) {
        m_session.report(Severity::Note,
                         tr("This takes two commands: raysum sinogram, with sums, and raysum reconstruct"));
        return;
    }
    const std::string output =
        suggestedName(valuesEnding(m_session, view)).toStdString() + valueFileExtensions().front();
    ViewerSettings settings = currentSettings(output);
    settings.output.upright = m_window.preferences().exportsUpright;
    try {
        copyCommand(m_session.showsScan() ? scanValuesCommand(settings, m_session.scan(), view)
                                          : exportedValuesCommand(m_session, settings, view));
    } catch (const Error& error) {
        m_session.report(Severity::Warning, QString::fromUtf8(error.what()));
    }
}

void ExportController::copyCommand(const CommandInvocation& invocation) {
    const QString text = QString::fromStdString(commandText(invocation));
    QApplication::clipboard()->setText(text);
    m_session.report(Severity::Note, tr("Copied: %1").arg(text));
}

void ExportController::askToExportVolume() {
    m_session.pause();
    if (const std::string path = askForPath(
            tr("Export Volume"), layerPrefix(m_session, m_session.selectedLayer()) + "volume", volumeFileExtensions());
        !path.empty()) {
        m_session.runWhenUpToDate([this, path] {
            const Layer& layer = m_session.selectedLayer();
            warnOfLostPosition(m_session, layer.volume->geometry, path);
            const bool isBase = layer.id.kind == LayerKind::Channel;
            const ImageMetadata metadata =
                isBase && !m_session.reconstructedFrom()
                    ? metadataOfOpened(*layer.volume, m_session.document().report(), m_session.state().source, path)
                    : ImageMetadata{
                          .geometry = layer.volume->geometry, .rescale = layer.volume->rescale, .keepsType = true};
            const auto write = [path, metadata, volume = layer.volume](const Progress& progress) {
                writeImage(path, volume->voxels, metadata, progress);
            };
            isBase ? m_session.saveVolume(path, write) : m_session.save(path, write);
        });
    }
}

void ExportController::askToExportProjectionInWorld() {
    m_session.pause();
    const std::string path = askForPath(tr("Export Projection as Volume"), "projection", volumeFileExtensions());
    if (!path.empty()) {
        exportImage(ViewName::Projection, path, true);
    }
}

void ExportController::askToExportViewGeometry() {
    m_session.pause();
    if (m_session.scan().axis || m_session.scan().beam.kind == BeamKind::Fan) {
        m_session.report(Severity::Note, tr("Only parallel rays or a cone at an angle have a geometry to export"));
        return;
    }
    if (const std::string path = askForPath(tr("Export View Geometry"), "geometry", {".txt"}); !path.empty()) {
        m_session.save(path, [path, scan = m_session.scan(), volume = m_session.geometry()](const Progress&) {
            saveViewGeometry(path, scan, volume);
        });
    }
}

void ExportController::askToSaveView() {
    if (refusesUnsavedVolume()) {
        return;
    }
    m_session.pause();
    if (const std::string path = askForPath(tr("Save View"), "view", {".json"}); !path.empty()) {
        const auto save = [this, path] {
            ViewerState state = m_session.state();
            if (contrastDependsOnStart(m_session.scan())) {
                fixWindows(m_session, ViewName::Projection, state);
            }
            m_session.save(path, [path, state](const Progress&) { saveSession(path, state); });
        };
        if (contrastDependsOnStart(m_session.scan())) { // Its contrast comes from its image.
            m_session.runWhenUpToDate(save);
        } else {
            save();
        }
        m_window.preferences().addRecentFile(QString::fromStdString(path));
        emit m_window.recentFilesChanged();
    }
}

QString ExportController::suggestedName(const QString& ending) const {
    const QString stem = QString::fromStdString(m_session.volume().name).remove("phantom:").section('.', 0, 0);
    return QString("%1-%2").arg(stem.isEmpty() || stem.startsWith('-') ? "raysum" : stem, ending).replace(':', '-');
}

std::string ExportController::askForPath(const QString& title, const QString& ending,
                                         const std::vector<std::string>& extensions) {
    const int volumeNumber = m_session.volumeNumber();
    QString& folder = m_window.preferences().folder;
    const QString path = askWhereToSave(m_window, title, QDir(folder).filePath(suggestedName(ending)), extensions,
                                        &m_window.preferences().saveFormats[title]);
    if (!path.isEmpty()) {
        folder = QFileInfo(path).absolutePath();
    }
    if (!path.isEmpty() && m_session.volumeNumber() != volumeNumber) {
        m_session.report(Severity::Warning, tr("Nothing was saved, because another volume has opened meanwhile"));
        return {};
    }
    return path.toStdString();
}

} // namespace raysum
