#pragma once

#include "core/display/RenderVolume.h"
#include "operations/OpenVolume.h"
#include "ui/model/JobRunner.h"

namespace raysum {

/// The open volume, with what is read or derived from its files: the mask, and the copy for the 3D view. It reads on
/// threads of its own, because a library's read cannot be interrupted.
class Document : public QObject {
    Q_OBJECT

public:
    using Opened = std::function<void(const OpenedVolume&)>;

    // Of jobs(). Other file jobs each get a positive channel, so that none replaces another.
    static constexpr int volumeChannel = -1;
    static constexpr int renderVolumeChannel = -2;
    static constexpr int maskChannel = -3;

    explicit Document(BackendChoice backend) : m_backend(std::move(backend)) {}

    /// Reads a source, and gives it to `use`, with the level that was picked for a pyramid. `check` runs before, on the
    /// reading thread, and may change both or throw.
    void read(const SourceSettings& source, std::function<void(OpenedVolume&, SourceSettings&)> check,
              std::function<void(const OpenedVolume&, const SourceSettings&)> use);
    /// Reads another frame or grid of the open files, which must not have changed.
    void readAgain(const SourceSettings& source, Opened use);

    /// The mask and the 3D copy stay, the copy only until the new one is ready.
    void setVolume(const OpenedVolume& opened, const SourceSettings& source);
    void clearRenderVolume() { m_renderVolume.reset(); }

    /// The open volume as it would be with `source`, if that differs only in the voxel size and so needs no reading.
    /// The voxel size bears on a grid of points, and on what is taken for the table.
    [[nodiscard]] std::optional<OpenedVolume> withSpacingOf(const SourceSettings& source) const;

    /// An empty path removes the mask.
    void readMask(const std::string& path);

    /// Other work with files, after any that was given before.
    void runFileJob(const QString& title, JobRunner::Work work);

    void cancel();
    /// Starts again what cancel() has left the views without.
    void resume();

    /// Null before the first one.
    [[nodiscard]] const std::shared_ptr<const Volume>& volume() const { return m_volume; }
    [[nodiscard]] const LoadReport& report() const { return m_report; }
    [[nodiscard]] const SourceSettings& source() const { return m_source; }
    /// Both are null until they are ready.
    [[nodiscard]] const std::shared_ptr<const Volume>& mask() const { return m_mask; }
    [[nodiscard]] const std::shared_ptr<const RenderVolume>& renderVolume() const { return m_renderVolume; }

    [[nodiscard]] bool isReading() const;
    /// Whether the volume, the mask and the 3D copy are the ones that were asked for.
    [[nodiscard]] bool isCurrent() const;
    [[nodiscard]] const JobRunner& jobs() const { return m_jobs; }

signals:
    void maskRead(const std::vector<std::string>& warnings);
    void renderVolumeChanged();

private:
    void prepareRenderVolume();

    BackendChoice m_backend;
    std::shared_ptr<const Volume> m_volume;
    LoadReport m_report;
    SourceSettings m_source;
    bool m_isPointList = false;
    std::shared_ptr<const Volume> m_mask;
    std::shared_ptr<const RenderVolume> m_renderVolume;
    bool m_renderVolumeCancelled = false;
    int m_fileJobCount = 0;
    JobRunner m_jobs; // Last, so that its threads end before the rest goes.
};

} // namespace raysum
