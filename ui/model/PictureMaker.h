#pragma once

#include "core/measure/Measurer.h"

#include "core/work/Engine.h"
#include "ui/model/LiveReconstruction.h"

#include <atomic>

namespace raysum {

/// Makes the pictures of one volume. It lives on the projection thread.
class PictureMaker {
public:
    explicit PictureMaker(Engine engine) : m_engine(std::move(engine)) {}

    [[nodiscard]] Engine& engine() { return m_engine; }

    /// Frees the projectors and their device memory.
    void release();
    [[nodiscard]] Picture make(const PictureOrder& order, const Progress& progress);

    /// `means` is the volume downsampled.
    [[nodiscard]] Picture makePreview(const PictureOrder& order, const Volume& means, const Progress& progress);

    /// How long the last true picture of a kind took, or has taken so far. Any thread may ask.
    [[nodiscard]] double effortMs(PictureKind kind) const { return m_effortMs.at(static_cast<std::size_t>(kind)); }

private:
    std::shared_ptr<Projector> restricted(Projector& whole, const Selection& selection, const Progress& progress);
    const std::shared_ptr<const Distribution>& ofVolume();
    void fill(Picture& picture, const PictureOrder& order, Projector& projector, const Progress& progress);
    std::shared_ptr<const Distribution> distribution(const PictureOrder& order, const Picture& picture,
                                                     Projector& projector, const Progress& progress);

    Engine m_engine;
    LiveReconstruction m_reconstruction;
    std::pair<Backend, Selection> m_restriction;
    std::shared_ptr<Projector> m_restricted;
    std::array<std::atomic<double>, allPictureKinds.size()> m_effortMs{};
    std::shared_ptr<const Distribution> m_ofVolume;
    std::optional<PictureOrder> m_turningView; ///< With its angle set to 0.
    std::shared_ptr<const Distribution> m_ofTurningView;
    bool m_turningViewIsPreview = false;
};

} // namespace raysum
