#pragma once

#include "core/compute/Progress.h"
#include "core/image/Volume.h"

namespace raysum {

/// The copy of a volume that the 3D view renders: small enough for any graphics card, and in 16 bits.
struct RenderVolume {
    Array levels;   ///< UInt16 [z, y, x], at least two along each axis.
    Interval range; ///< The values of the lowest and the highest level.
    Vec3 extentMm;
    bool hounsfield = false;
    std::optional<Volume> means; ///< The real values of the levels, where the volume had to be reduced.
};

/// Its range takes in `earlierRange`, which is that of another time point.
RenderVolume makeRenderVolume(const Volume& volume, const Progress& progress,
                              const std::optional<Interval>& earlierRange = std::nullopt);

} // namespace raysum
