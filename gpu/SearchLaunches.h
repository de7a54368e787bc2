#pragma once

#include "gpu/LaunchContext.h"
#include "gpu/kernels/projection/VectorBeam.h"

namespace raysum::gpu {

/// For a plan that has a search. With a slab, the context's voxels are those of the slab, and its totals are RayHits.
void computeSearch(const LaunchContext& run, const std::optional<VolumeSlab>& slab);

} // namespace raysum::gpu
