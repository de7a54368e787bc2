#pragma once

#include "operations/scan/ResolvedScan.h"
#include "ui/model/ImageProducer.h"
#include "ui/model/JobRunner.h"

#include <QTimer>

#include <set>

namespace raysum {

/// Keeps the window's pictures up with the controls, computing on its own thread only those that a change affects.
class ImageScheduler : public QObject {
    Q_OBJECT

public:
    /// For work other than pictures. A newer job replaces an older one of the same channel.
    enum class Channel : std::int8_t { Upload = -1, Statistics = -2, Thresholds = -3, Contrast = -4 };
    using Measuring = std::function<JobRunner::Completion(StatisticsCalculator&, const Volume&, const Progress&)>;

    explicit ImageScheduler(BackendChoice backend);

    /// The pictures of the volume before stay until they are replaced, or cleared.
    void setVolume(const Volume& volume);

    /// Where pictures are slow, a change now shows one from this downsampled copy, until the controls come to rest.
    void setPreviewVolume(std::optional<Volume> means) { m_means = std::move(means); }
    void clear() { m_images.clear(); }

    /// Makes these pictures, and drops those of other kinds. Their memory is chosen here.
    void updateRequests(const std::vector<ImageRequest>& imageRequests);

    /// Runs where the projections do, and gives way to them.
    void measure(Channel channel, Measuring work);

    /// Makes again the pictures whose values lie on a device that has failed since. Call it before reading them.
    void remakeLost();

    /// For a texture that CUDA cannot fill: from now on the pixels come through host memory.
    void giveUpInterop();

    /// Stops the work in hand. The next change of the controls asks for it again.
    void cancel();

    /// Null until the first one is ready.
    [[nodiscard]] const DisplayImage* displayImage(ImageRole kind) const;
    [[nodiscard]] bool isPending(ImageRole kind) const { return m_jobs.isPending(static_cast<int>(kind)); }

    [[nodiscard]] bool isPending(Channel channel) const { return m_jobs.isPending(static_cast<int>(channel)); }

    /// Whether nothing is left to compute or to refine.
    [[nodiscard]] bool isCurrent() const { return m_jobs.isIdle() && m_previewed.empty(); }
    [[nodiscard]] const JobRunner& jobs() const { return m_jobs; }

    /// "interop", "copy" or "cpu": how the projection reaches the screen.
    [[nodiscard]] QString displayPath() const;

signals:
    void changed(ImageRole kind);
    void warned(const QString& message);

private:
    void request(const ImageRequest& imageRequest);
    void submit(const ImageRequest& imageRequest, bool preview);
    void refine();

    BackendChoice m_backend;
    MemorySpace m_memory = MemorySpace::Device;
    std::vector<ImageRequest> m_wanted;
    std::shared_ptr<ImageProducer> m_producer;
    std::map<ImageRole, ImageRequest> m_imageRequests;
    std::map<ImageRole, DisplayImage> m_images;
    std::optional<Volume> m_means;
    std::set<ImageRole> m_previewed;
    QTimer m_rest;
    JobRunner m_jobs; // Last, so that its thread ends before the rest goes.
};

} // namespace raysum
