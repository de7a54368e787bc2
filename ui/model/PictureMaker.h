#pragma once

#include "core/measure/Measurer.h"
#include "core/options/Options.h"
#include "core/work/Engine.h"
#include "ui/model/Picture.h"

#include <atomic>

namespace raysum {

enum class PictureKind : std::uint8_t { Projection, Sinogram, Slice, Profile };

inline constexpr std::array allPictureKinds{PictureKind::Projection, PictureKind::Slice, PictureKind::Profile,
                                            PictureKind::Sinogram};

/// The 3D view's detector, and the window as a whole, show the projection.
constexpr PictureKind pictureKindOf(ViewName view) {
    if (view == ViewName::Slice) {
        return PictureKind::Slice;
    }
    return view == ViewName::Sinogram ? PictureKind::Sinogram : PictureKind::Projection;
}

struct PictureOrder {
    PictureKind kind = PictureKind::Projection;
    Request request;
    std::optional<Side> side;
    Memory memory = Memory::Host;
    Selection selection;

    bool operator==(const PictureOrder&) const = default;
};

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
    void fill(Picture& picture, const PictureOrder& order, Projector& projector, const Progress& progress);
    std::shared_ptr<const Distribution> distribution(const PictureOrder& order, const Picture& picture,
                                                     Projector& projector, const Progress& progress);

    Engine m_engine;
    std::pair<Backend, Selection> m_restriction;
    std::shared_ptr<Projector> m_restricted;
    std::array<std::atomic<double>, allPictureKinds.size()> m_effortMs{};
    std::shared_ptr<const Distribution> m_ofVolume;
    std::optional<PictureOrder> m_turningView; ///< With its angle set to 0.
    std::shared_ptr<const Distribution> m_ofTurningView;
    bool m_turningViewIsPreview = false;
};

} // namespace raysum
