#pragma once

#include "core/display/SceneVolume.h"
#include "ui/model/LivePictures.h"

namespace raysum {

enum class Severity : std::uint8_t { Note, Warning, Error };

/// The open volume and the state of the view. Widgets observe it and change it; they never call each other.
class Session : public QObject {
    Q_OBJECT

public:
    using Edit = std::function<void(Options&)>;

    explicit Session(BackendChoice backend);

    /// Reads the source in the background, and then takes on the options. After a failure nothing has changed.
    void open(const Options& options);

    /// Opens another source with a fresh view.
    void open(const QString& path);

    /// An edit that does not fit the volume is reported and dropped.
    void change(const Edit& edit);

    /// Runs work that reads or writes files on the file thread, after any that was given before.
    void runFileJob(const QString& title, Jobs::Work work);

    /// Stops all loading and computing.
    void cancel();

    void setPlaying(bool playing);
    void report(Severity severity, const QString& message) { emit reported(severity, message); }

    [[nodiscard]] bool hasVolume() const { return m_volume != nullptr; }
    [[nodiscard]] const Volume& volume() const { return *m_volume; }
    [[nodiscard]] const Options& options() const { return m_options; }
    [[nodiscard]] const Setup& setup() const { return m_setup; }
    [[nodiscard]] bool isPlaying() const { return m_playing; }
    [[nodiscard]] LivePictures& pictures() { return m_pictures; }
    [[nodiscard]] const LivePictures& pictures() const { return m_pictures; }

    /// Null until it is ready, a moment after the volume.
    [[nodiscard]] const std::shared_ptr<const SceneVolume>& sceneVolume() const { return m_sceneVolume; }

    /// Whether the pictures are those of the options, with nothing left to load or compute.
    [[nodiscard]] bool isSettled() const { return m_files.isIdle() && m_pictures.jobs().isIdle(); }
    [[nodiscard]] std::optional<Jobs::Activity> activity() const;

    /// Throws what the last job that failed has thrown, if any has. For commands, which end at a failure.
    void rethrowFailure() const;

signals:
    /// The volume, the options or the playing state.
    void changed();
    void volumeChanged();
    void sceneVolumeChanged();
    void openFailed(const QString& message);

    /// A job was given, or has ended.
    void workChanged();
    void reported(Severity severity, const QString& message);

private:
    void adopt(const Volume& volume, const Options& options);

    std::shared_ptr<const Volume> m_volume;
    std::shared_ptr<const SceneVolume> m_sceneVolume;
    Options m_options;
    Setup m_setup;
    bool m_playing = false;
    int m_fileJobCount = 0;
    std::exception_ptr m_failure;
    LivePictures m_pictures;
    Jobs m_files;
};

} // namespace raysum
