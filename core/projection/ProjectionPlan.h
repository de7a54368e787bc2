#pragma once

#include "core/projection/ValueTransformSpec.h"

namespace raysum {

/// A request with all that it needs to know of its volume except the voxels, so that it serves any block of them alike.
/// An X-ray's plan gives line integrals, and a sinogram's has one row.
struct ProjectionPlan {
    ProjectionRequest request;
    ScalarType resultType = ScalarType::Float32;
    Rescale rescale;
    Vec3 spacingMm;
    ValueTransformSpec transform; ///< For rays. Along an axis it only says whether a sum keeps missing values.
};

} // namespace raysum
