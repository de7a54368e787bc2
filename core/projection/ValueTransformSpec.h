#pragma once

#include "core/projection/ProjectionRequest.h"

namespace raysum {

/// How stored voxels become the values that a reducer takes. ValueTransform carries it out.
struct ValueTransformSpec {
    Rescale rescale;
    std::optional<double> background;
    bool keepsMissing = false; ///< Whether NaN, infinities and the outside become holes, and not 0.
};

ValueTransformSpec voxelTransformSpec(const Rescale& rescale, const Reduction& reduction);

/// A sample leaves a neighbour out that is a hole, and is the other one. If that has less than this share,
/// the sample lies on the hole, and is one itself.
inline constexpr float leastShare = 1e-3F;

} // namespace raysum
