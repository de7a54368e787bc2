#pragma once

#include "ui/model/AddedLayers.h"
#include "ui/model/ScanDocument.h"
#include "ui/model/TimeCache.h"

namespace raysum {

/// The channels of the open time point, with the added layers, the mask, and the copies for the 3D view. It reads on
/// threads of its own, because a library's read cannot be interrupted.
class Document : public QObject {
    Q_OBJECT

public:
    using Opened = std::function<void(const TimePoint&)>;

    // Of jobs(). Other file jobs each get a positive key, so that none replaces another.
    static constexpr int volumeJobKey = -1;
    static constexpr int renderVolumeJobKey = -2;
    static constexpr int maskJobKey = -3;
    static constexpr int readAheadJobKey = -4;
    static constexpr int firstScanJobKey = -10;
    static constexpr int firstAddedJobKey = -100; ///< And those below it.

    Document(BackendChoice backend, const TimeCacheLimits& limits);

    /// Runs `work`, which opens another source, in place of all reading of the present one.
    void read(const std::string& path, JobRunner::Work work);
    /// Reads another frame or grid of the open files, which must not have changed.
    void readAgain(const SourceSettings& source, bool allChannels, Opened use);

    /// The mask, the added layers and the 3D copies stay, the copies only until the new ones are ready.
    void setTimePoint(const TimePoint& point, const SourceSettings& source);
    /// Before a time point on another grid. It drops all that setTimePoint() would keep.
    void clear();

    /// While one time point follows another, more are read ahead, and only updateRenderVolumes() makes 3D copies.
    void setPlaying(bool playing);
    /// Makes the 3D copies of this time point, unless they exist or some are being made.
    void updateRenderVolumes();
    /// The 3D view says whether it could keep up with new copies.
    void setRendersSlowly(bool slowly) { m_rendersSlowly = slowly; }
    [[nodiscard]] bool rendersSlowly() const { return m_rendersSlowly; }
    /// The time point that the 3D copies are of.
    [[nodiscard]] int renderTime() const { return m_renderTime; }
    [[nodiscard]] const TimeCache& timeCache() const { return m_timeCache; }

    /// The channel that volume() gives, and so the one that is measured, reconstructed and exported.
    void setActiveChannel(int channel) { m_activeChannel = channel; }

    /// Reads the overlays and labels that are new. Returns whether layers() has changed at once.
    bool updateAddedLayers(const LayerSettings& settings);

    /// The open volume as it would be with `source`, if that differs only in the voxel size and so needs no reading.
    /// The voxel size bears on a grid of points, and on what is taken for the table.
    [[nodiscard]] std::optional<TimePoint> withSpacingOf(const SourceSettings& source) const;

    /// The same for a source that differs only in its drawing.
    [[nodiscard]] std::optional<TimePoint> withDrawingOf(const SourceSettings& source) const;

    /// An empty path removes the mask.
    void readMask(const std::string& path);

    /// Other work with files, after any that was given before.
    void runFileJob(const QString& title, JobRunner::Work work);

    void cancel();
    void cancelRead() { m_jobs.cancel(volumeJobKey); }
    /// Starts again what cancel() has left the views without.
    void resume();

    /// Those that have been read, bottom first, and so the channels by their index.
    [[nodiscard]] const std::vector<Layer>& layers() const { return m_layers; }
    /// The same without the 3D copies of another time point, which must not be previewed in place of this one.
    [[nodiscard]] std::vector<Layer> layersToProject() const;
    /// Null for one that has not been read.
    [[nodiscard]] const Layer* layer(LayerId id) const;
    [[nodiscard]] int channelCount() const { return m_channelCount; }
    [[nodiscard]] int activeChannel() const { return m_activeChannel; }
    [[nodiscard]] const Layer& activeLayer() const;
    [[nodiscard]] ScanDocument& scan() { return m_scan; }
    [[nodiscard]] const ScanDocument& scan() const { return m_scan; }
    [[nodiscard]] const BackendChoice& backend() const { return m_backend; }
    [[nodiscard]] const AddedLayers& added() const { return m_added; }

    /// The active channel's. Null before the first one.
    [[nodiscard]] const std::shared_ptr<const Volume>& volume() const { return activeLayer().volume; }
    [[nodiscard]] const LoadReport& report() const { return m_report; }
    [[nodiscard]] const SourceSettings& source() const { return m_source; }
    /// Both are null until they are ready.
    [[nodiscard]] const std::shared_ptr<const Volume>& mask() const { return m_mask; }
    [[nodiscard]] const std::shared_ptr<const RenderVolume>& renderVolume() const { return activeLayer().renderVolume; }

    [[nodiscard]] bool isReading() const;
    /// Whether the layers, the mask and the 3D copies are the ones that were asked for.
    [[nodiscard]] bool isCurrent() const;
    [[nodiscard]] const JobRunner& jobs() const { return m_jobs; }

signals:
    void maskRead(const std::vector<std::string>& warnings);
    void renderVolumeChanged();

private:
    void prepareRenderVolumes();
    void readAhead();

    BackendChoice m_backend;
    std::vector<Layer> m_layers;
    int m_channelCount = 0;
    int m_activeChannel = 0;
    LoadReport m_report;
    SourceSettings m_source;
    std::vector<OpenedVolume> m_channels; ///< As they were opened, but for their copies on the device.
    std::shared_ptr<const Volume> m_mask;
    bool m_renderVolumesAreCurrent = false;
    bool m_renderVolumeCancelled = false;
    int m_renderTime = 0;
    bool m_rendersSlowly = false;
    int m_fileJobCount = 0;
    TimeCache m_timeCache;
    std::optional<int> m_timeReadAhead;
    bool m_isTimeStep = false; ///< Whether this time point followed another of its series.
    bool m_isPlaying = false;
    AddedLayers m_added{m_jobs, firstAddedJobKey};
    ScanDocument m_scan{m_jobs, firstScanJobKey};
    JobRunner m_jobs; // Last, so that its threads end before the rest goes.
};

} // namespace raysum
