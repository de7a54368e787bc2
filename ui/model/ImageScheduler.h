#pragma once

#include "operations/display/ImageProducer.h"
#include "operations/scan/ResolvedScan.h"
#include "ui/model/JobRunner.h"

#include <QTimer>

#include <set>

namespace raysum {

/// Keeps the window's images up to date with the controls, computing on its own threads only those that a change
/// affects.
class ImageScheduler : public QObject {
    Q_OBJECT

public:
    /// For work other than images. A newer job replaces an older one of the same channel.
    enum class Channel : std::int8_t { Upload = -1, Statistics = -2, Thresholds = -3, Contrast = -4 };
    using Measurement = std::function<JobRunner::Completion(Backend&, const UploadedVolume&, const Progress&)>;

    explicit ImageScheduler(BackendChoice backend);

    /// The images of the volume before stay until they are replaced, or cleared.
    void setVolume(const Volume& volume, ImagePtr onGpu);

    /// Where images are slow, a change now shows one from this downsampled copy, until the controls come to rest.
    void setPreviewVolume(std::optional<Volume> means) { m_means = std::move(means); }
    void clear() { m_images.clear(); }

    /// Makes these images, and drops those of other roles. Their memory is chosen here.
    void updateRequests(const std::vector<ImageRequest>& requests);

    /// Runs on the batch queue, with the back end of the projections.
    void measure(Channel channel, Measurement work);

    /// Makes again the images whose values lie on a device that has failed since.
    void recomputeLost();

    /// For a texture that CUDA cannot fill: from now on the pixels come through host memory.
    void disableInterop();

    /// Stops all its jobs. The next change of the controls asks for it again.
    void cancel();

    /// Null until the first one is ready.
    [[nodiscard]] const DisplayImage* displayImage(ImageRole role) const;
    [[nodiscard]] bool isPending(ImageRole role) const { return m_jobs.isPending(static_cast<int>(role)); }

    [[nodiscard]] bool isPending(Channel channel) const { return m_jobs.isPending(static_cast<int>(channel)); }

    /// Whether nothing is left to compute or to refine.
    [[nodiscard]] bool isCurrent() const { return m_jobs.isIdle() && m_previewed.empty(); }
    [[nodiscard]] const JobRunner& jobs() const { return m_jobs; }

    /// "interop", "copy" or "cpu": how the projection reaches the screen.
    [[nodiscard]] QString displayPath() const;

signals:
    void changed(ImageRole role);
    void warned(const QString& message);

private:
    void submitIfChanged(const ImageRequest& request);
    void submit(const ImageRequest& request, bool preview);
    void refine();

    BackendChoice m_backend;
    MemorySpace m_memory = MemorySpace::Device;
    std::vector<ImageRequest> m_wanted;
    std::shared_ptr<ImageProducer> m_producer;
    std::map<ImageRole, ImageRequest> m_requests;
    std::map<ImageRole, DisplayImage> m_images;
    std::optional<Volume> m_means;
    std::set<ImageRole> m_previewed;
    QTimer m_refineTimer;
    JobRunner m_jobs; // Last, so that its thread ends before the rest goes.
};

} // namespace raysum
