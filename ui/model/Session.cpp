#include "ui/model/Session.h"

#include "core/Error.h"
#include "core/preprocessing/ScanArtifacts.h"
#include "io/LoadMask.h"
#include "io/support/AtomicFile.h"
#include "operations/OpenVolume.h"
#include "operations/scan/ResolveBeam.h"
#include "ui/model/DisplayInvalidation.h"
#include "ui/model/ImageRequests.h"
#include "ui/model/SourceActions.h"

#include <QFileInfo>

namespace raysum {
namespace {

// Other file jobs each get a positive channel, so that none replaces another.
constexpr int loadChannel = -1;
constexpr int sceneChannel = -2;
constexpr int maskChannel = -3;

void keepOnDetector(ScanArtifacts& artifacts, const Detector& detector) {
    if (artifacts.deadColumn) {
        artifacts.deadColumn = std::min(*artifacts.deadColumn, detector.columnCount - 1);
    }
}

} // namespace

Session::Session(BackendChoice backend) : m_backend(backend), m_images(std::move(backend)) {
    const auto fail = [this](int /*channel*/, const QString& message, const std::exception_ptr& cause) {
        m_failure = cause;
        m_waitingActions.clear();
        setPlaying(false);
        report(Severity::Error, message);
    };
    for (const JobRunner* jobs : {&std::as_const(m_files), &m_images.jobs()}) {
        connect(jobs, &JobRunner::submitted, this, &Session::workChanged);
        connect(jobs, &JobRunner::finished, this, &Session::workChanged);
        connect(jobs, &JobRunner::finished, this, &Session::runWaitingActions);
        connect(jobs, &JobRunner::failed, this, fail);
    }
    connect(&m_files, &JobRunner::failed, this,
            [this](int channel, const QString& message, const std::exception_ptr& cause) {
                if (channel == maskChannel) {
                    change([](Options& options) { options.maskPath.clear(); });
                }
                if (channel == loadChannel) {
                    restoreSource();
                    const Options tried = m_opening; // A receiver may open something else.
                    emit openFailed(message, cause, tried);
                }
            });
    connect(&m_images, &ImageScheduler::warned, this, [this](const QString& text) { report(Severity::Warning, text); });
}

void Session::open(const Options& options) {
    if (!hasVolume() && m_opening.source.path.empty()) {
        m_options.backend = options.backend;
        m_options.deviceMemoryMib = options.deviceMemoryMib;
        m_options.theme = options.theme;
        m_options.presenting = options.presenting || options.demo;
        m_options.demo = options.demo;
    }
    m_opening = options;
    m_files.cancel(loadChannel);
    const QString name = QFileInfo(QString::fromStdString(options.source.path)).fileName();
    m_files.submit(
        loadChannel, Priority::Interactive, tr("Opening %1").arg(name), [this, options](const Progress& progress) {
            const OpenedSource opened = openSource(options.source, m_backend, progress);
            const Volume& volume = opened.volume;
            // Options that do not fit fail here, before anything changes.
            requireOnDetector(options.artifacts, resolveScan(withViewerDefaults(options, volume), volume).detector);
            return [this, volume, options, upload = opened.upload, stamps = opened.stamps] {
                m_upload = upload;
                setVolume(volume, options);
                m_stamps = stamps;
            };
        });
}

void Session::open(const QString& path) {
    open(Options{.source = {.path = path.toStdString()}, .backend = m_options.backend, .theme = m_options.theme});
}

void Session::setVolume(const Volume& volume, const Options& options) {
    const Options starting = withViewerDefaults(options, volume);
    m_resolvedScan = resolveScan(starting, volume);
    const Options before = std::exchange(m_options, starting);
    m_options.backend = before.backend;
    m_options.deviceMemoryMib = before.deviceMemoryMib;
    m_options.theme = before.theme;
    m_options.presenting = before.presenting;
    m_options.demo = before.demo;
    m_options.sweepSeconds =
        starting.sweepSeconds == Options().sweepSeconds ? before.sweepSeconds : starting.sweepSeconds;
    m_playback = Playback::Paused;
    m_waitingActions.clear();
    m_renderVolume.reset();
    m_images.clear();
    m_mask.reset();
    m_stamps = {};
    useVolume(volume, options.source);
    readMask();
    emit volumeChanged();
    emit changed();
    for (const std::string& warning : volume.warnings) {
        report(Severity::Warning, QString::fromStdString(warning));
    }
}

void Session::useVolume(const Volume& volume, const SourceSettings& source) {
    m_volume = std::make_shared<const Volume>(volume);
    m_source = source;
    m_images.setVolume(volume);
    updateRequests();
    prepareScene();
}

void Session::updateRequests() {
    if (!m_options.reconstructs && m_activeView == ViewName::Reconstruction) {
        m_activeView = ViewName::Slice;
    }
    m_images.updateRequests(imageRequestsFor(m_options, m_resolvedScan, volume(), selection(), isPlaying()));
}

void Session::readMask() {
    m_mask.reset();
    m_files.cancel(maskChannel);
    if (m_options.maskPath.empty()) {
        return;
    }
    m_files.submit(maskChannel, Priority::Interactive, tr("Opening the mask"),
                   [this, path = m_options.maskPath, source = m_source, volume = volume()](const Progress& progress) {
                       return [this, mask = loadMask(path, source, volume, progress)] {
                           m_mask = mask;
                           updateRequests();
                           emit changed();
                           for (const std::string& warning : mask->warnings) {
                               report(Severity::Warning, tr("The mask: %1").arg(QString::fromStdString(warning)));
                           }
                       };
                   });
}

void Session::save(const std::string& path, std::function<void()> write) {
    const QString name = QString::fromStdString(path);
    runFileJob(tr("Saving %1").arg(QFileInfo(name).fileName()),
               [=, this, inputs = std::array{m_options.source.path, m_options.maskPath},
                write = std::move(write)](const Progress&) {
                   for (const std::string& input : inputs) {
                       requireOtherThan(input, path);
                   }
                   write();
                   return [this, name] { report(Severity::Note, tr("Saved %1").arg(name)); };
               });
}

void Session::prepareScene() {
    m_sceneCancelled = false;
    m_files.cancel(sceneChannel);
    m_files.submit(sceneChannel, Priority::Background, tr("Preparing the 3D view"),
                   [this, volume = volume()](const Progress& progress) {
                       return [this, scene = std::make_shared<const RenderVolume>(makeRenderVolume(volume, progress))] {
                           m_renderVolume = scene;
                           m_images.setPreviewVolume(scene->means);
                           emit renderVolumeChanged();
                       };
                   });
}

void Session::reread(const SourceSettings& source) {
    m_files.submit(loadChannel, Priority::Interactive, tr("Reading %1").arg(QString::fromStdString(volume().name)),
                   [this, source, stamps = m_stamps](const Progress& progress) {
                       // Another version of the file would pass for a frame of the one on show.
                       stamps.requireUnchanged();
                       const OpenedSource opened = openSource(source, m_backend, progress);
                       stamps.requireUnchanged();
                       return [this, volume = opened.volume, source, upload = opened.upload, stamps] {
                           m_upload = upload;
                           if (volume.size() != m_volume->size() || source.collisions != m_source.collisions) {
                               setVolume(volume, edit::onAnotherGrid(m_options, m_source, source));
                               m_stamps = stamps;
                               return;
                           }
                           m_resolvedScan = resolveScan(m_options, volume);
                           keepOnDetector(m_options.artifacts, m_resolvedScan.detector);
                           useVolume(volume, source);
                           emit changed();
                       };
                   });
}

void Session::restoreSource() {
    if (hasVolume() && std::exchange(m_options.source, m_source) != m_source) {
        emit changed();
    }
}

void Session::change(const Edit& edit) {
    Options options = m_options;
    edit(options);
    if (options == m_options) {
        return;
    }
    // A sweep that plays must not take an error away before it is read.
    const bool isSweeping = isPlaying() && options.angleDeg != m_options.angleDeg;
    try {
        if (!hasVolume()) {
            m_options = options;
        } else {
            options = withBeamTurnedToSide(options, volume()); // As it would be when a saved view opens.
            const ResolvedScan scanBefore = std::exchange(m_resolvedScan, resolveScan(options, volume()));
            if (m_playback != Playback::Stepped) {
                invalidateDisplaySettings(options, scanBefore, m_resolvedScan);
            }
            keepOnDetector(options.artifacts, m_resolvedScan.detector);
            const Options before = std::exchange(m_options, options);
            if (options.maskPath != before.maskPath) {
                readMask();
            }
            resumePending();
            if (options.source != before.source) {
                m_opening = options;
                reread(options.source);
            }
        }
        if (!m_validationError.isEmpty() && !isSweeping) {
            emit errorCleared(std::exchange(m_validationError, {}));
        }
    } catch (const Error& error) {
        emit errorCleared(std::exchange(m_validationError, QString::fromUtf8(error.what())));
        report(Severity::Error, m_validationError);
    }
    emit changed();
}

void Session::resumePending() {
    updateRequests();
    if (m_sceneCancelled) {
        prepareScene();
    }
}

void Session::runWhenUpToDate(std::function<void()> action) {
    setPlaying(false);
    resumePending();
    m_images.remakeLost();
    m_waitingActions.push_back(std::move(action));
    runWaitingActions();
}

void Session::runWaitingActions() {
    if (m_images.isCurrent() && !m_files.isPending(loadChannel) && !m_files.isPending(sceneChannel) &&
        !m_files.isPending(maskChannel)) {
        for (const auto& action : std::exchange(m_waitingActions, {})) {
            action();
        }
    }
}

void Session::runFileJob(const QString& title, JobRunner::Work work) {
    m_files.submit(++m_fileJobCount, Priority::Interactive, title, std::move(work));
}

void Session::cancel() {
    setPlaying(false);
    m_waitingActions.clear();
    m_sceneCancelled = m_sceneCancelled || m_files.isPending(sceneChannel);
    m_files.cancelAll();
    m_images.cancel();
    restoreSource();
    if (!m_mask) {
        m_options.maskPath.clear();
    }
    emit changed();
    emit workChanged();
}

void Session::setPlayback(Playback playback) {
    if (hasVolume() && std::exchange(m_playback, playback) != playback) {
        if (m_options.reconstructs) {
            updateRequests();
        }
        emit changed();
    }
}

void Session::setActiveView(ViewName view) {
    if (std::exchange(m_activeView, view) != view) {
        emit changed();
    }
}

void Session::setTool(Tool tool) {
    if (std::exchange(m_tool, tool) != tool) {
        emit changed();
    }
}

void Session::rethrowFailure() const {
    if (m_failure) {
        std::rethrow_exception(m_failure);
    }
}

std::optional<JobRunner::Activity> Session::activity() const {
    const auto reading = m_files.activity();
    return reading ? reading : m_images.jobs().activity();
}

} // namespace raysum
