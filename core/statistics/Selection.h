#pragma once

#include "core/image/Volume.h"

#include <memory>

namespace raysum {

/// The voxels whose centres lie between two parallel planes, both included.
struct ObliqueSlab {
    Vec3 normal; ///< A unit vector, in storage axes.
    Interval mm; ///< From the volume's centre.

    bool operator==(const ObliqueSlab&) const = default;
};

/// The finite voxels that meet every condition, without the volume's padding.
struct Selection {
    std::optional<double> above; ///< Real values, which are themselves left out.
    std::optional<double> below;
    std::shared_ptr<const Volume> mask; ///< Of the volume's size. It selects where its real value is above 0.
    std::optional<Box> box;
    std::optional<ObliqueSlab> slab;

    bool operator==(const Selection&) const = default;
};

} // namespace raysum
