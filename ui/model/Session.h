#pragma once

#include "core/display/RenderVolume.h"
#include "io/support/bytes/FileChangeDetector.h"
#include "ui/model/ImageScheduler.h"

namespace raysum {

enum class Severity : std::uint8_t { Note, Warning, Error };

/// What a drag with the left button does in a picture.
enum class Tool : std::uint8_t { Pick, Line, Box };

/// A sweep is stepped through by whoever records it. Meanwhile all looks stay, even between an axis and an angle.
enum class Playback : std::uint8_t { Paused, Playing, Stepped };

/// The open volume and the state of the view. Widgets observe it and change it; they never call each other.
class Session : public QObject {
    Q_OBJECT

public:
    using Edit = std::function<void(Options&)>;

    explicit Session(BackendChoice backend);

    /// Reads the source in the background, and then takes on the options. After a failure nothing has changed.
    /// The back end, the theme and the presentation mode are taken from the first source only.
    void open(const Options& options);

    /// Opens another source with a fresh view.
    void open(const QString& path);

    /// Takes on a volume that is in memory already. Throws UsageError for options that do not fit it.
    void setVolume(const Volume& volume, const Options& options);

    /// An edit that does not fit the volume is reported and dropped. Another frame or spacing is read in the
    /// background.
    void change(const Edit& edit);

    /// Runs work that reads or writes files on the file thread, after any that was given before.
    void runFileJob(const QString& title, JobRunner::Work work);

    /// Runs `write` as a file job, unless `path` is one of the inputs, and says when it is done.
    void save(const std::string& path, std::function<void()> write);

    /// Stops the sweep, and runs `action` as soon as the pictures are those of the options, unless that is cancelled.
    void runWhenUpToDate(std::function<void()> action);

    /// Stops all loading and computing.
    void cancel();

    void setPlaying(bool playing) { setPlayback(playing ? Playback::Playing : Playback::Paused); }
    void setPlayback(Playback playback);
    void setActiveView(ViewName view);
    void setTool(Tool tool);
    void report(Severity severity, const QString& message) { emit reported(severity, message); }

    [[nodiscard]] bool hasVolume() const { return m_volume != nullptr; }
    [[nodiscard]] const Volume& volume() const { return *m_volume; }
    [[nodiscard]] const std::shared_ptr<const Volume>& sharedVolume() const { return m_volume; }
    [[nodiscard]] const Options& options() const { return m_options; }
    [[nodiscard]] const ResolvedScan& scan() const { return m_resolvedScan; }
    [[nodiscard]] Selection selection() const { return selectionOf(m_options, m_mask); }
    [[nodiscard]] bool isPlaying() const { return m_playback != Playback::Paused; }
    [[nodiscard]] Playback playback() const { return m_playback; }
    [[nodiscard]] Tool tool() const { return m_tool; }

    /// Why an edit was last refused, until that is withdrawn.
    [[nodiscard]] const QString& validationError() const { return m_validationError; }

    /// The view that was last touched, which the contrast controls and the View menu act on.
    [[nodiscard]] ViewName activeView() const { return m_activeView; }

    /// The same, with the projection for the 3D view, whose detector shows it.
    [[nodiscard]] ViewName activeImageView() const {
        return m_activeView == ViewName::Volume ? ViewName::Projection : m_activeView;
    }
    [[nodiscard]] ImageScheduler& images() { return m_images; }
    [[nodiscard]] const ImageScheduler& images() const { return m_images; }

    /// Null until it is ready, a moment after the volume.
    [[nodiscard]] const std::shared_ptr<const RenderVolume>& renderVolume() const { return m_renderVolume; }

    /// Whether the pictures are those of the options, with nothing left to load or compute.
    [[nodiscard]] bool isSettled() const { return m_files.isIdle() && m_images.isCurrent(); }
    [[nodiscard]] bool isExporting() const { return !m_waitingActions.empty() || m_files.isPending(m_fileJobCount); }
    [[nodiscard]] std::optional<JobRunner::Activity> activity() const;

    /// Throws what the last job that failed has thrown, if any has. For commands, which end at a failure.
    void rethrowFailure() const;

signals:
    /// The volume, the options, the playing state, the tool or the active view.
    void changed();
    void volumeChanged();
    void renderVolumeChanged();
    void openFailed(const QString& message, const std::exception_ptr& cause, const Options& tried);

    /// The user has answered, in a dialog, what the messages so far asked for.
    void messagesResolved();

    /// A job was given, or has ended.
    void workChanged();
    void reported(Severity severity, const QString& message);

    /// Another edit has followed the one that was refused with this error.
    void errorCleared(const QString& message);

    /// The place and the value under the cursor, or nothing.
    void cursorValueChanged(const QString& readout);

private:
    void reread(const SourceSettings& source);
    void restoreSource();
    void readMask();
    void updateRequests();
    void useVolume(const Volume& volume, const SourceSettings& source);
    void prepareScene();

    /// Asks for what the setup needs, and again for what was cancelled.
    void resumePending();
    void runWaitingActions();

    std::shared_ptr<const Volume> m_volume;
    std::shared_ptr<const RenderVolume> m_renderVolume;
    BackendChoice m_backend;
    SliceReadyCallback m_upload;          ///< Keeps what was uploaded while m_volume was read, for its projector.
    std::shared_ptr<const Volume> m_mask; ///< Null until that of the options has been read.
    SourceSettings m_source;              ///< That of m_volume, which is behind the options while a frame is read.
    FileChangeDetector m_stamps;          ///< Of the files that m_volume was read from.
    Options m_opening;
    Options m_options;
    ResolvedScan m_resolvedScan;
    bool m_sceneCancelled = false;
    Playback m_playback = Playback::Paused;
    Tool m_tool = Tool::Pick;
    ViewName m_activeView = ViewName::Projection;
    std::vector<std::function<void()>> m_waitingActions;
    int m_fileJobCount = 0;
    std::exception_ptr m_failure;
    QString m_validationError;
    ImageScheduler m_images;
    JobRunner m_files;
};

} // namespace raysum
