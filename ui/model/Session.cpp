#include "ui/model/Session.h"

#include "core/Error.h"
#include "io/LoadVolume.h"

#include <QFileInfo>

namespace raysum {
namespace {

// Other file jobs each get a positive channel, so that none replaces another.
constexpr int loadChannel = -1;
constexpr int sceneChannel = -2;

} // namespace

Session::Session(BackendChoice backend) : m_pictures(std::move(backend)) {

    const auto fail = [this](int /*channel*/, const QString& message, const std::exception_ptr& cause) {
        m_failure = cause;
        setPlaying(false);
        report(Severity::Error, message);
    };
    for (const Jobs* jobs : {&std::as_const(m_files), &m_pictures.jobs()}) {
        connect(jobs, &Jobs::submitted, this, &Session::workChanged);
        connect(jobs, &Jobs::finished, this, &Session::workChanged);
        connect(jobs, &Jobs::failed, this, fail);
    }
    connect(&m_files, &Jobs::failed, this, [this](int channel, const QString& message) {
        if (channel == loadChannel) {
            emit openFailed(message);
        }
    });
    connect(&m_pictures, &LivePictures::warned, this, [this](const QString& text) { report(Severity::Warning, text); });
}

void Session::open(const Options& options) {
    m_files.cancel(loadChannel);
    const QString name = QFileInfo(QString::fromStdString(options.source.path)).fileName();
    m_files.submit(loadChannel, Urgency::Interactive, tr("Opening %1").arg(name),
                   [this, options](const Progress& progress) {
                       const Volume volume = loadVolume(options.source, progress);
                       const Options starting = withViewerDefaults(options, volume);
                       (void)resolve(starting, volume); // Options that do not fit fail here, before anything changes.
                       return [this, volume, starting] { adopt(volume, starting); };
                   });
}

void Session::open(const QString& path) {
    open(Options{.source = {.path = path.toStdString()}, .backend = m_options.backend, .theme = m_options.theme});
}

void Session::adopt(const Volume& volume, const Options& options) {
    m_playing = false;
    m_volume = std::make_shared<const Volume>(volume);
    m_options = options;
    m_setup = resolve(options, volume);
    m_sceneVolume.reset();
    m_pictures.setVolume(volume);
    m_pictures.follow(m_setup);

    m_files.cancel(sceneChannel);
    m_files.submit(sceneChannel, Urgency::Background, tr("Preparing the 3D view"),
                   [this, volume](const Progress& progress) {
                       return [this, scene = std::make_shared<const SceneVolume>(makeSceneVolume(volume, progress))] {
                           m_sceneVolume = scene;
                           emit sceneVolumeChanged();
                       };
                   });
    emit volumeChanged();
    emit changed();
    for (const std::string& warning : volume.warnings) {
        report(Severity::Warning, QString::fromStdString(warning));
    }
}

void Session::change(const Edit& edit) {
    Options options = m_options;
    edit(options);
    if (options == m_options) {
        return;
    }
    try {
        if (hasVolume()) {
            m_setup = resolve(options, volume());
            m_pictures.follow(m_setup);
        }
        m_options = std::move(options);
    } catch (const Error& error) {
        report(Severity::Error, QString::fromUtf8(error.what()));
    }
    emit changed();
}

void Session::runFileJob(const QString& title, Jobs::Work work) {
    m_files.submit(++m_fileJobCount, Urgency::Interactive, title, std::move(work));
}

void Session::cancel() {
    setPlaying(false);
    m_files.cancelAll();
    m_pictures.cancel();
}

void Session::setPlaying(bool playing) {
    if (std::exchange(m_playing, playing && hasVolume()) != playing) {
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
