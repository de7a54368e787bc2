#include "ui/model/Session.h"

#include "core/Error.h"
#include "core/options/BeamSetup.h"
#include "core/reconstruction/Faults.h"
#include "io/LoadMask.h"
#include "io/OpenSource.h"
#include "io/writing/AtomicFile.h"
#include "ui/model/Orders.h"
#include "ui/model/SourceEdits.h"
#include "ui/model/StaleLooks.h"

#include <QFileInfo>

namespace raysum {
namespace {

// Other file jobs each get a positive channel, so that none replaces another.
constexpr int loadChannel = -1;
constexpr int sceneChannel = -2;
constexpr int maskChannel = -3;

void keepOnDetector(Faults& faults, const Detector& detector) {
    if (faults.deadBin) {
        faults.deadBin = std::min(*faults.deadBin, detector.binCount - 1);
    }
}

} // namespace

Session::Session(BackendChoice backend) : m_backend(backend), m_pictures(std::move(backend)) {
    const auto fail = [this](int /*channel*/, const QString& message, const std::exception_ptr& cause) {
        m_failure = cause;
        m_waitingActions.clear();
        setPlaying(false);
        report(Severity::Error, message);
    };
    for (const Jobs* jobs : {&std::as_const(m_files), &m_pictures.jobs()}) {
        connect(jobs, &Jobs::submitted, this, &Session::workChanged);
        connect(jobs, &Jobs::finished, this, &Session::workChanged);
        connect(jobs, &Jobs::finished, this, &Session::runWaitingActions);
        connect(jobs, &Jobs::failed, this, fail);
    }
    connect(&m_files, &Jobs::failed, this,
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
    connect(&m_pictures, &LivePictures::warned, this, [this](const QString& text) { report(Severity::Warning, text); });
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
    m_files.submit(loadChannel, Urgency::Interactive, tr("Opening %1").arg(name),
                   [this, options](const Progress& progress) {
                       const OpenedSource opened = openSource(options.source, m_backend, progress);
                       const Volume& volume = opened.volume;
                       // Options that do not fit fail here, before anything changes.
                       requireOnDetector(options.faults, resolve(withViewerDefaults(options, volume), volume).detector);
                       return [this, volume, options, upload = opened.upload, stamps = opened.stamps] {
                           m_upload = upload;
                           adopt(volume, options);
                           m_stamps = stamps;
                       };
                   });
}

void Session::open(const QString& path) {
    open(Options{.source = {.path = path.toStdString()}, .backend = m_options.backend, .theme = m_options.theme});
}

void Session::adopt(const Volume& volume, const Options& options) {
    const Options starting = withViewerDefaults(options, volume);
    m_setup = resolve(starting, volume);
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
    m_sceneVolume.reset();
    m_pictures.clear();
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

void Session::useVolume(const Volume& volume, const SourceOptions& source) {
    m_volume = std::make_shared<const Volume>(volume);
    m_source = source;
    m_pictures.setVolume(volume);
    follow();
    prepareScene();
}

void Session::follow() {
    if (!m_options.reconstructs && m_activeView == ViewName::Reconstruction) {
        m_activeView = ViewName::Slice;
    }
    m_pictures.follow(ordersFor(m_options, m_setup, volume(), selection(), isPlaying()));
}

void Session::readMask() {
    m_mask.reset();
    m_files.cancel(maskChannel);
    if (m_options.maskPath.empty()) {
        return;
    }
    m_files.submit(maskChannel, Urgency::Interactive, tr("Opening the mask"),
                   [this, path = m_options.maskPath, source = m_source, volume = volume()](const Progress& progress) {
                       return [this, mask = loadMask(path, source, volume, progress)] {
                           m_mask = mask;
                           follow();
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
    m_files.submit(sceneChannel, Urgency::Background, tr("Preparing the 3D view"),
                   [this, volume = volume()](const Progress& progress) {
                       return [this, scene = std::make_shared<const SceneVolume>(makeSceneVolume(volume, progress))] {
                           m_sceneVolume = scene;
                           m_pictures.setPreviewVolume(scene->means);
                           emit sceneVolumeChanged();
                       };
                   });
}

void Session::reread(const SourceOptions& source) {
    m_files.submit(loadChannel, Urgency::Interactive, tr("Reading %1").arg(QString::fromStdString(volume().name)),
                   [this, source, stamps = m_stamps](const Progress& progress) {
                       // Another version of the file would pass for a frame of the one on show.
                       stamps.requireUnchanged();
                       const OpenedSource opened = openSource(source, m_backend, progress);
                       stamps.requireUnchanged();
                       return [this, volume = opened.volume, source, upload = opened.upload, stamps] {
                           m_upload = upload;
                           if (volume.size() != m_volume->size() || source.collisions != m_source.collisions) {
                               adopt(volume, edit::onAnotherGrid(m_options, m_source, source));
                               m_stamps = stamps;
                               return;
                           }
                           m_setup = resolve(m_options, volume);
                           keepOnDetector(m_options.faults, m_setup.detector);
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
            const Setup setupBefore = std::exchange(m_setup, resolve(options, volume()));
            if (m_playback != Playback::Stepped) {
                dropStaleLooks(options, setupBefore, m_setup);
            }
            keepOnDetector(options.faults, m_setup.detector);
            const Options before = std::exchange(m_options, options);
            if (options.maskPath != before.maskPath) {
                readMask();
            }
            catchUp();
            if (options.source != before.source) {
                m_opening = options;
                reread(options.source);
            }
        }
        if (!m_refusal.isEmpty() && !isSweeping) {
            emit withdrawn(std::exchange(m_refusal, {}));
        }
    } catch (const Error& error) {
        emit withdrawn(std::exchange(m_refusal, QString::fromUtf8(error.what())));
        report(Severity::Error, m_refusal);
    }
    emit changed();
}

void Session::catchUp() {
    follow();
    if (m_sceneCancelled) {
        prepareScene();
    }
}

void Session::whenCurrent(std::function<void()> action) {
    setPlaying(false);
    catchUp();
    m_pictures.remakeLost();
    m_waitingActions.push_back(std::move(action));
    runWaitingActions();
}

void Session::runWaitingActions() {
    if (m_pictures.isCurrent() && !m_files.isPending(loadChannel) && !m_files.isPending(sceneChannel) &&
        !m_files.isPending(maskChannel)) {
        for (const auto& action : std::exchange(m_waitingActions, {})) {
            action();
        }
    }
}

void Session::runFileJob(const QString& title, Jobs::Work work) {
    m_files.submit(++m_fileJobCount, Urgency::Interactive, title, std::move(work));
}

void Session::cancel() {
    setPlaying(false);
    m_waitingActions.clear();
    m_sceneCancelled = m_sceneCancelled || m_files.isPending(sceneChannel);
    m_files.cancelAll();
    m_pictures.cancel();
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
            follow();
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

std::optional<Jobs::Activity> Session::activity() const {
    const auto reading = m_files.activity();
    return reading ? reading : m_pictures.jobs().activity();
}

} // namespace raysum
