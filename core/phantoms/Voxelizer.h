#pragma once

#include "core/compute/Progress.h"
#include "core/image/Array.h"
#include "core/phantoms/SignedDistance.h"

#include <algorithm>

namespace raysum::phantom {

/// A voxel in or at the edge of a solid.
struct VoxelSample {
    Point point;
    float depthMm = 0;   ///< Below the solid's surface.
    float perEdgeMm = 1; ///< The inverse of the width that edges are smoothed over.

    /// Rises from 0 to 1 as a signed distance passes zero.
    [[nodiscard]] float step(float distanceMm) const;

    /// `outer` down to a depth, and `inner` below it.
    [[nodiscard]] float layered(float outer, float thicknessMm, float inner) const {
        return outer + step(depthMm - thicknessMm) * (inner - outer);
    }
};

inline float VoxelSample::step(float distanceMm) const {
    const float t = std::min(std::max(0.5F + distanceMm * perEdgeMm, 0.0F), 1.0F);
    return t * t * (3 - 2 * t);
}

/// Gives the value of each voxel of a solid.
using Material = std::function<float(const VoxelSample&)>;

struct Component {
    SignedDistance solid;
    Material material;
};

/// An int16 cube about the origin, `size` voxels a side, in which each component covers those before it.
Array voxelize(const std::vector<Component>& components, float background, std::int64_t size, float voxelMm,
               const Progress& progress);

} // namespace raysum::phantom
