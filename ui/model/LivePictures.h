#pragma once

#include "core/options/Setup.h"
#include "ui/model/Jobs.h"
#include "ui/model/PictureMaker.h"

#include <QTimer>

#include <set>

namespace raysum {

/// Keeps the window's pictures up with the controls, computing on its own thread only those that a change affects.
class LivePictures : public QObject {
    Q_OBJECT

public:
    /// For work other than pictures. A newer job replaces an older one of the same channel.
    enum class Channel : std::int8_t { Upload = -1, Statistics = -2, Thresholds = -3, Contrast = -4 };
    using Measuring = std::function<Jobs::Delivery(Measurer&, const Volume&, const Progress&)>;

    explicit LivePictures(BackendChoice backend);

    /// The pictures of the volume before stay until they are replaced, or cleared.
    void setVolume(const Volume& volume);

    /// Where pictures are slow, a change now shows one from this downsampled copy, until the controls come to rest.
    void setPreviewVolume(std::optional<Volume> means) { m_means = std::move(means); }
    void clear() { m_pictures.clear(); }

    /// Makes these pictures, and drops those of other kinds. Their memory is chosen here.
    void follow(const std::vector<PictureOrder>& orders);

    /// Runs where the projections do, and gives way to them.
    void measure(Channel channel, Measuring work);

    /// Makes again the pictures whose values lie on a device that has failed since. Call it before reading them.
    void remakeLost();

    /// For a texture that CUDA cannot fill: from now on the pixels come through host memory.
    void giveUpInterop();

    /// Stops the work in hand. The next change of the controls asks for it again.
    void cancel();

    /// Null until the first one is ready.
    [[nodiscard]] const Picture* picture(PictureKind kind) const;
    [[nodiscard]] bool isPending(PictureKind kind) const { return m_jobs.isPending(static_cast<int>(kind)); }

    [[nodiscard]] bool isPending(Channel channel) const { return m_jobs.isPending(static_cast<int>(channel)); }

    /// Whether nothing is left to compute or to refine.
    [[nodiscard]] bool isCurrent() const { return m_jobs.isIdle() && m_previewed.empty(); }
    [[nodiscard]] const Jobs& jobs() const { return m_jobs; }

    /// "interop", "copy" or "cpu": how the projection reaches the screen.
    [[nodiscard]] QString displayPath() const;

signals:
    void changed(PictureKind kind);
    void warned(const QString& message);

private:
    void request(const PictureOrder& order);
    void submit(const PictureOrder& order, bool preview);
    void refine();

    BackendChoice m_backend;
    Memory m_memory = Memory::Device;
    std::vector<PictureOrder> m_wanted;
    std::shared_ptr<PictureMaker> m_maker;
    std::map<PictureKind, PictureOrder> m_orders;
    std::map<PictureKind, Picture> m_pictures;
    std::optional<Volume> m_means;
    std::set<PictureKind> m_previewed;
    QTimer m_rest;
    Jobs m_jobs; // Last, so that its thread ends before the rest goes.
};

} // namespace raysum
