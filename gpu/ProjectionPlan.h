#pragma once

#include "core/projection/ValueTransformSpec.h"

namespace raysum::gpu {

/// A request with all that it needs to know of its volume except the voxels. So it serves any part of them alike.
struct ProjectionPlan {
    ProjectionRequest request;
    Shape resultShape;
    ScalarType resultType = ScalarType::Float32;
    Rescale rescale;
    Vec3 spacingMm;
    ValueTransformSpec rule; ///< For rays at an angle. Along an axis it only says whether a sum keeps holes.
};

/// For any request but a sinogram of several summed slices.
ProjectionPlan projectionPlanOf(const Volume& volume, const ProjectionRequest& request);

/// Such a sinogram takes two tasks. The first adds up the slices, and the second takes that sum as its volume.
struct SlabPlans {
    ProjectionPlan sum;
    ProjectionPlan sinogram;
};

std::optional<SlabPlans> slabPlansOf(const Volume& volume, const ProjectionRequest& request);

} // namespace raysum::gpu
