#pragma once

#include "core/measure/Selection.h"
#include "core/options/Options.h"
#include "ui/model/Picture.h"

namespace raysum {

enum class PictureKind : std::uint8_t { Projection, Sinogram, Slice, Profile, Reconstruction };

inline constexpr std::array allPictureKinds{PictureKind::Projection, PictureKind::Slice, PictureKind::Profile,
                                            PictureKind::Sinogram, PictureKind::Reconstruction};

/// The 3D view's detector, and the window as a whole, show the projection.
constexpr PictureKind pictureKindOf(ViewName view) {
    if (view == ViewName::Reconstruction) {
        return PictureKind::Reconstruction;
    }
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
    Rebuild rebuild;
    Faults faults;

    bool operator==(const PictureOrder&) const = default;
};

} // namespace raysum
