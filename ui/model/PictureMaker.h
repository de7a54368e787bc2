#pragma once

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

    bool operator==(const PictureOrder&) const = default;
};

/// Makes the pictures of one volume. It lives on the projection thread.
class PictureMaker {
public:
    explicit PictureMaker(Engine engine) : m_engine(std::move(engine)) {}

    [[nodiscard]] Engine& engine() { return m_engine; }
    [[nodiscard]] Picture make(const PictureOrder& order, const Progress& progress);

    /// `means` is the volume downsampled.
    [[nodiscard]] Picture makePreview(const PictureOrder& order, const Volume& means, const Progress& progress);

    /// How long the last true picture of a kind took, or has taken so far. Any thread may ask.
    [[nodiscard]] double effortMs(PictureKind kind) const { return m_effortMs.at(static_cast<std::size_t>(kind)); }

private:
    void fill(Picture& picture, const PictureOrder& order, Projector& projector, const Progress& progress);
    std::shared_ptr<const Distribution> distribution(PictureKind kind, const Picture& picture, Projector& projector,
                                                     const Progress& progress);

    Engine m_engine;
    std::array<std::atomic<double>, allPictureKinds.size()> m_effortMs{};
    std::shared_ptr<const Distribution> m_ofVolume;
    std::optional<ViewRequest> m_turningView; ///< With its angle set to 0.
    std::shared_ptr<const Distribution> m_ofTurningView;
    bool m_turningViewIsPreview = false;
};

} // namespace raysum
