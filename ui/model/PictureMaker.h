#pragma once

#include "core/options/Options.h"
#include "core/work/Engine.h"
#include "ui/model/Picture.h"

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

private:
    std::shared_ptr<const Distribution> distribution(const PictureOrder& order, const Result& result,
                                                     Projector& projector, const Progress& progress);

    Engine m_engine;
    std::shared_ptr<const Distribution> m_ofVolume;
    std::optional<ViewRequest> m_turningView; ///< With its angle set to 0.
    std::shared_ptr<const Distribution> m_ofTurningView;
};

} // namespace raysum
