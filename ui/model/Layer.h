#pragma once

#include "core/display/RenderVolume.h"

#include <compare>

namespace raysum {

class MeasuredScan;

/// In the order in which they are drawn. A volume that is not shown as channels counts as its one channel.
enum class LayerKind : std::uint8_t { Channel, Overlay, Labels };

struct LayerId {
    LayerKind kind = LayerKind::Channel;
    int index = 0; ///< Among the layers of its kind.

    auto operator<=>(const LayerId&) const = default;
};

inline constexpr LayerId labelsLayer{LayerKind::Labels};

/// A layer that has been read. The address of its volume tells one version of it from another.
struct Layer {
    LayerId id;
    std::shared_ptr<const Volume> volume;
    std::shared_ptr<const RenderVolume> renderVolume; ///< Null until it is ready, and for labels.
    std::shared_ptr<const MeasuredScan> scan; ///< With one, `volume` has only the geometry of its reconstruction.
};

} // namespace raysum
