#pragma once

#include "core/statistics/Statistics.h"

#include "core/compute/ComputeContext.h"
#include "ui/model/IncrementalFbp.h"

#include <atomic>

namespace raysum {

/// Makes the pictures of one volume. It lives on the projection thread.
class ImageProducer {
public:
    explicit ImageProducer(ComputeContext engine) : m_engine(std::move(engine)) {}

    [[nodiscard]] ComputeContext& engine() { return m_engine; }

    /// Frees the projectors and their device memory.
    void release();
    [[nodiscard]] DisplayImage make(const ImageRequest& imageRequest, const Progress& progress);

    /// `means` is the volume downsampled.
    [[nodiscard]] DisplayImage makePreview(const ImageRequest& imageRequest, const Volume& means,
                                           const Progress& progress);

    /// How long the last true picture of a kind took, or has taken so far. Any thread may ask.
    [[nodiscard]] double effortMs(ImageRole kind) const { return m_effortMs.at(static_cast<std::size_t>(kind)); }

private:
    std::shared_ptr<Projector> masked(Projector& whole, const Selection& selection, const Progress& progress);
    const std::shared_ptr<const ValueSample>& ofVolume();
    void fill(DisplayImage& displayImage, const ImageRequest& imageRequest, Projector& projector,
              const Progress& progress);
    std::shared_ptr<const ValueSample> valueSample(const ImageRequest& imageRequest, const DisplayImage& displayImage,
                                                   Projector& projector, const Progress& progress);

    ComputeContext m_engine;
    IncrementalFbp m_reconstruction;
    std::pair<BackendKind, Selection> m_restriction;
    std::shared_ptr<Projector> m_masked;
    std::array<std::atomic<double>, allImageRoles.size()> m_effortMs{};
    std::shared_ptr<const ValueSample> m_ofVolume;
    std::optional<ImageRequest> m_turningView; ///< With its angle set to 0.
    std::shared_ptr<const ValueSample> m_ofTurningView;
    bool m_turningViewIsPreview = false;
};

} // namespace raysum
