#pragma once

#include "gpu/LaunchContext.h"

namespace raysum::gpu {

/// For the sinogram stacks of cones that turn about z in small steps. Returns false, having done nothing, for any other
/// request, and where there is no room for a copy of the volume as floats.
bool computeConeColumns(const RayProjectionRequest& request, const LaunchContext& run);

} // namespace raysum::gpu
