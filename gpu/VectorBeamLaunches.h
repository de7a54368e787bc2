#pragma once

#include "gpu/LaunchContext.h"
#include "gpu/kernels/projection/VectorBeam.h"

namespace raysum::gpu {

/// How many of a plan's views are traced as vectors, with a central ray that steps along x.
std::int64_t viewsAlongX(const ProjectionPlan& plan, const Size3& size);

/// For all rays but parallel ones about a storage axis. With a slab, the context's voxels are those of the slab.
void computeVectorBeam(const RayProjectionRequest& request, const LaunchContext& run,
                       const std::optional<VolumeSlab>& slab);

} // namespace raysum::gpu
