#pragma once

#include "operations/scan/ResolvedScan.h"
#include "ui/model/Document.h"
#include "ui/model/ExportQueue.h"
#include "ui/model/HeldContrast.h"
#include "ui/model/ImageScheduler.h"
#include "ui/model/SessionSnapshot.h"

#include <QScopedValueRollback>

#include <atomic>

namespace raysum {

enum class Severity : std::uint8_t { Note, Warning, Error };

/// What a drag with the left button does in an image.
enum class Tool : std::uint8_t { Pick, Line, Box, Ruler, Angle, Paint, Erase, Bead, Disc };

constexpr bool draws(Tool tool) {
    return tool >= Tool::Paint;
}

/// A sweep is stepped through by whoever records it. Meanwhile all display settings stay, even between an axis and an
/// angle. The sweep is at rest while a movie over time or slices is recorded.
enum class PlaybackState : std::uint8_t { Paused, Playing, Stepped, RecordedAtRest };

/// The state of the window. It keeps the document and the images up to date with it, and widgets observe and change it.
class Session : public QObject {
    Q_OBJECT

public:
    using Edit = std::function<void(ViewerState&)>;

    /// `runtime` is what `backend` was made from, for commands that are copied.
    explicit Session(const BackendChoice& backend, const RuntimeSettings& runtime = {},
                     const Appearance& appearance = {});

    /// Reads the source in the background, and then takes on the state. After a failure nothing has changed.
    /// `shown` is the view that is drawn alone, if any.
    void open(const ViewerState& state, ViewName shown = ViewName::Window);
    /// The same for a source that the user has just chosen: its channels open as layers, unless the state picks one.
    void openAfresh(const ViewerState& state);
    /// Opens another source with a fresh view.
    void open(const QString& path) { openAfresh({.source = {.path = path.toStdString()}}); }

    /// Takes on a volume that is in memory already. Throws UsageError for a state that does not fit it.
    void setVolume(const Volume& volume, const ViewerState& state);
    void setVolume(const TimePoint& opened, const ViewerState& state, ViewName shown = ViewName::Window);

    /// An edit that does not fit the volume is reported and dropped. Another frame is read in the background.
    void change(const Edit& edit);
    /// While the guard lasts, edits are not the user's, and do not emit edited().
    [[nodiscard]] QScopedValueRollback<bool> automaticEdits() { return QScopedValueRollback(m_isAutomatic, true); }
    void setAppearance(const Appearance& appearance);

    [[nodiscard]] SessionSnapshot snapshot() const;
    /// Pauses, and takes the snapshot's state on exactly. Its source is read again unless its volume is still open.
    void restore(const SessionSnapshot& earlier);
    /// Whether the volume that has just come, or failed, was read for restore().
    [[nodiscard]] bool isRestoring() const { return m_awaited && m_isRestoring; }

    /// Runs `write` in the background, unless `path` is one of the inputs, and says what came of it.
    void save(const std::string& path, ExportQueue::Write write);

    /// The same for the volume itself.
    void saveVolume(const std::string& path, ExportQueue::Write write);

    /// Pauses, and runs `action` as soon as the images are those of the state. Says so if it is dropped.
    void runWhenUpToDate(std::function<void()> action);

    /// Stops all loading and computing. Saves are stopped too, unless the document is busy, since activity() then shows
    /// its job and not theirs.
    void cancel();

    void setPlaying(bool playing) { setPlayback(playing ? PlaybackState::Playing : PlaybackState::Paused); }
    void setPlayback(PlaybackState playback);
    /// Time plays on its own, also while the view turns.
    void setPlayingTime(bool playing);
    /// Stops the sweep and time.
    void pause();
    void setActiveView(ViewName view);
    /// A channel becomes the active one too, and stays that while an overlay or the labels are selected.
    void selectLayer(LayerId layer);
    void setTool(Tool tool);
    void report(Severity severity, const QString& message) { emit reported(severity, message); }

    /// The windows that steps in time have set, and not the user.
    [[nodiscard]] HeldContrast& heldContrast() { return m_heldContrast; }
    [[nodiscard]] Document& document() { return m_document; }
    [[nodiscard]] const Document& document() const { return m_document; }
    [[nodiscard]] bool hasVolume() const { return m_document.volume() != nullptr; }
    /// Whether the source is a measured scan. volume() then has the geometry of its reconstruction, and no voxels.
    [[nodiscard]] bool showsScan() const { return measuredScan().files != nullptr; }
    [[nodiscard]] const OpenedScan& measuredScan() const { return m_document.scan().opened(); }
    /// Null unless the volume was reconstructed in the window, and so is in no file.
    [[nodiscard]] const std::shared_ptr<const ViewerState>& reconstructedFrom() const { return m_reconstructedFrom; }
    [[nodiscard]] bool hasUnsavedVolume() const { return m_reconstructedFrom && !*m_isVolumeSaved; }
    /// It changes whenever another volume has opened.
    [[nodiscard]] int volumeNumber() const { return m_volumeNumber; }
    [[nodiscard]] const Volume& volume() const { return *m_document.volume(); }
    [[nodiscard]] const ImageGeometry& geometry() const { return volume().geometry; }

    [[nodiscard]] const ViewerState& state() const { return m_state; }
    [[nodiscard]] const Appearance& appearance() const { return m_appearance; }
    [[nodiscard]] const RuntimeSettings& runtime() const { return m_runtime; }
    [[nodiscard]] const ResolvedScan& scan() const { return m_scan; }
    /// The vectors of the sinogram's rays at the current angle. The projection's own come with its image.
    [[nodiscard]] ViewGeometry sinogramView() const { return m_scan.geometry().viewAt(m_scan.angleDeg, geometry()); }
    /// The thresholds, the mask and the picked labels, once those are read.
    [[nodiscard]] Selection selection() const;
    /// The one that the contrast controls act on. The active channel stands in for one that has not been read.
    [[nodiscard]] const Layer& selectedLayer() const;
    [[nodiscard]] bool isPlaying() const {
        return m_playback == PlaybackState::Playing || m_playback == PlaybackState::Stepped;
    }
    [[nodiscard]] bool isRecording() const {
        return m_playback == PlaybackState::Stepped || m_playback == PlaybackState::RecordedAtRest;
    }
    [[nodiscard]] bool isPlayingTime() const { return m_playsTime; }
    [[nodiscard]] PlaybackState playback() const { return m_playback; }
    [[nodiscard]] Tool tool() const { return m_tool; }

    /// Why an edit was last refused, until another one succeeds.
    [[nodiscard]] const QString& validationError() const { return m_validationError; }

    /// The view that was last touched, which the contrast controls and the View menu act on.
    [[nodiscard]] ViewName activeView() const { return m_activeView; }
    /// The same, with the projection for the 3D view, whose detector shows it.
    [[nodiscard]] ViewName activeImageView() const {
        return m_activeView == ViewName::Volume ? ViewName::Projection : m_activeView;
    }

    [[nodiscard]] ImageScheduler& images() { return m_images; }
    [[nodiscard]] const ImageScheduler& images() const { return m_images; }

    /// Whether the images are those of the state, with nothing left to load, compute or save.
    [[nodiscard]] bool isSettled() const;
    [[nodiscard]] bool isExporting() const { return !m_waitingActions.empty() || !m_exports.jobs().isIdle(); }
    [[nodiscard]] std::optional<JobRunner::Activity> activity() const;

    /// Throws what the last job that failed has thrown, if any has. For commands, which end at a failure.
    void rethrowFailure() const;

signals:
    /// The volume, the state, the appearance, the playback, the tool, the active view or the selected layer.
    void changed();
    /// The user has changed the state, or has asked for a source. It comes before the changed() that follows from that.
    void edited();
    void volumeChanged();
    void openFailed(const QString& message, const std::exception_ptr& cause, const ViewerState& tried);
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
    void read(const ViewerState& state, ViewName shown, ChannelChoice channels);
    void reconstructAgain(const SessionSnapshot& earlier);
    void useVolume(const TimePoint& opened, const SourceSettings& source);
    void useReadAgain(const TimePoint& opened, const SourceSettings& source);
    void useMaskOrLayer(const std::vector<std::string>& warnings);
    void apply(ViewerState state);
    void applyToScan(ViewerState state);
    void followSource();
    void restoreSource();
    void finishRestoring();
    void setStateExactly(const ViewerState& state);
    void updateRequests();
    void runWaitingActions();
    void dropWaitingActions();

    RuntimeSettings m_runtime;
    Appearance m_appearance;
    ViewerState m_opening;
    ViewerState m_state; ///< Its source is ahead of the document's while a frame is read.
    ResolvedScan m_scan;
    std::shared_ptr<const ViewerState> m_reconstructedFrom;
    std::shared_ptr<std::atomic<bool>> m_isVolumeSaved; ///< One for each volume, set by the thread that saves it.
    PlaybackState m_playback = PlaybackState::Paused;
    bool m_playsTime = false;
    bool m_awaitsImages = false; ///< The state's time point or drawing needs no reading, and comes when they have.
    std::optional<SessionSnapshot> m_awaited; ///< What read() was last asked for.
    bool m_isRestoring = false;
    bool m_isAutomatic = false;
    int m_volumeNumber = 0;
    int m_volumeCount = 0;
    Tool m_tool = Tool::Pick;
    ViewName m_activeView = ViewName::Projection;
    LayerId m_selectedLayer;
    HeldContrast m_heldContrast;
    std::vector<std::function<void()>> m_waitingActions;
    std::exception_ptr m_failure;
    QString m_validationError;
    ImageScheduler m_images;
    ExportQueue m_exports;
    Document m_document;
};

} // namespace raysum
