#pragma once

#include "core/projection/ValueTransformSpec.h"

namespace raysum {

/// What each ray looks for, in place of reducing its values. First and last are by rising index or depth.
enum class RaySearch : std::uint8_t {
    None,
    Maximum,    ///< Gives where the ray first meets it.
    FirstLabel, ///< Gives the first stored value that is not 0, or else 0.
    LastLabel
};

/// A request with all that it needs to know of its volume except the voxels, so that it serves any block of them alike.
/// An X-ray's plan gives line integrals, and a sinogram's has one row.
struct ProjectionPlan {
    ProjectionRequest request;
    ScalarType resultType = ScalarType::Float32;
    Rescale rescale;
    Vec3 spacingMm;
    ValueTransformSpec transform; ///< For rays. Along an axis it only says whether a sum keeps missing values.
    RaySearch search = RaySearch::None;
    std::int64_t firstIndex = 0; ///< What a search along an axis gives for the first voxel of the slab.
};

} // namespace raysum
