#pragma once

#include "ui/model/JobRunner.h"
#include "ui/model/LayerProducers.h"

#include <QTimer>

#include <set>

namespace raysum {

/// Keeps the window's images up to date with the controls, computing on its own threads only those that a change
/// affects.
class ImageScheduler : public QObject {
    Q_OBJECT

public:
    /// For work other than images. A newer job replaces an older one of the same key.
    enum class JobKey : std::int8_t { Upload = -1, Statistics = -2, Thresholds = -3, Contrast = -4 };
    using Measurement = std::function<JobRunner::Completion(Backend&, const UploadedVolume&, const Progress&)>;

    explicit ImageScheduler(BackendChoice backend);

    /// The images of the layers before stay until they are replaced, or cleared. `opened` has the device's copies of
    /// new channels. Where images are slow, a change shows one from the layers' downsampled copies, until the controls
    /// come to rest. Follow it with updateRequests().
    void setLayers(const std::vector<Layer>& layers, std::span<const OpenedVolume> opened = {});
    void clear() { m_images.clear(); }

    /// The time point of those layers, for timeOf().
    void setTime(int time) { m_time = time; }
    /// For playing, when the contrast holds still anyway. Turning it off takes the samples of the time point on show.
    void setHoldsSamples(bool on);

    /// Makes these images, and drops those of other roles. Their memory is chosen here.
    void updateRequests(std::vector<LayerRequests> requests);

    /// Runs on the batch queue, with the back end of the projections. By default it measures the active channel.
    void measure(JobKey key, Measurement work, std::optional<LayerId> layer = std::nullopt);

    /// Makes again the images whose values lie on a device that has failed since.
    void recomputeLost();

    /// For a texture that CUDA cannot fill: from now on the pixels come through host memory.
    void disableInterop();

    /// Stops all its jobs. The next change of the controls asks for it again.
    void cancel();

    /// The active channel's. Null until the first one is ready.
    [[nodiscard]] const DisplayImage* displayImage(ImageRole role) const;
    [[nodiscard]] const LayerImages& layerImages(ImageRole role) const;
    [[nodiscard]] bool isPending(ImageRole role) const { return m_jobs.isPending(static_cast<int>(role)); }

    [[nodiscard]] bool isPending(JobKey key) const { return m_jobs.isPending(static_cast<int>(key)); }

    /// The time point that a role's images are of.
    [[nodiscard]] int timeOf(ImageRole role) const { return m_times.at(static_cast<std::size_t>(role)); }
    /// Whether a role waits for its first images of the current voxels.
    [[nodiscard]] bool isOutdated(ImageRole role) const;
    /// Whether the images on show have the automatic contrast that those on their way would have.
    [[nodiscard]] bool hasCurrentContrast(ImageRole role) const;

    /// Whether nothing is left to compute or to refine.
    [[nodiscard]] bool isCurrent() const { return m_jobs.isIdle() && m_previewed.empty(); }
    [[nodiscard]] const JobRunner& jobs() const { return m_jobs; }

    /// "interop", "copy" or "cpu": how an image reaches the screen.
    [[nodiscard]] QString displayPath(ImageRole role = ImageRole::Projection) const;

signals:
    void changed(ImageRole role);
    void warned(const QString& message);

private:
    void submitIfChanged(const LayerRequests& requests, const LayerImages& kept);
    void submit(const LayerRequests& requests, const LayerImages& kept, bool preview);
    void take(ImageRole role, const LayerImages& images);
    void followScanGeometry(ImageRole role);
    void refine();
    void goOnWithCpu(const std::string& message);

    MemorySpace m_memory = MemorySpace::Device;
    std::vector<LayerRequests> m_wanted;
    LayerProducers m_producers;
    std::map<ImageRole, LayerRequests> m_requests;
    std::map<ImageRole, LayerImages> m_images;
    std::set<ImageRole> m_previewed;
    int m_time = 0;
    std::array<int, allImageRoles.size()> m_times{};
    bool m_hasWarned = false;
    QTimer m_refineTimer;
    JobRunner m_jobs; // Last, so that its thread ends before the rest goes.
};

} // namespace raysum
