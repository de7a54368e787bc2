#pragma once

#include "core/projection/ProjectionRequest.h"

namespace raysum {

/// How stored voxels become the values that a reducer takes. ValueTransform carries it out.
struct ValueTransformSpec {
    Rescale rescale;
    std::optional<double> background;
    bool keepsMissing = false; ///< Whether NaN, infinities and the outside become missing values, and not 0.
    double boneGain = 1;
};

ValueTransformSpec voxelTransformSpec(const Rescale& rescale, const Reduction& reduction);

/// Interpolation next to a missing value takes the other neighbour. If that one's weight is less than this, the sample
/// is missing too.
inline constexpr float leastShare = 1e-3F;

} // namespace raysum
