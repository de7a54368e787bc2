#pragma once

#include "core/projection/ProjectionRequest.h"

namespace raysum {

/// How stored voxels become the values that a reducer takes. ValueTransform carries it out.
struct ValueTransformSpec {
    Rescale rescale;
    std::optional<double> background;
    bool keepsMissing = false; ///< Whether NaN, infinities and the outside become holes, and not 0.
};

/// For rays along an axis.
ValueTransformSpec voxelTransformSpec(const Rescale& rescale, const Reduction& reduction);

/// For rays at an angle.
ValueTransformSpec sampleTransformSpec(const Volume& volume, const Reduction& reduction);

/// How the slices of a sinogram are added up. A mode that is not additive keeps a hole where every slice has one.
AxisProjectionRequest slabSumRequest(const SinogramRequest& request);

/// The sinogram of that sum, as a volume of one slice across z.
SinogramRequest slabSumSinogram(SinogramRequest request);

/// For rays at an angle through that sum.
ValueTransformSpec slabSumTransformSpec(const Volume& volume, const SinogramRequest& request);

/// A sample leaves a neighbour out that is a hole, and is the other one. If that has less than this share,
/// the sample lies on the hole, and is one itself.
inline constexpr float leastShare = 1e-3F;

} // namespace raysum
