#pragma once

#include "gpu/kernels/VoxelGrid.h"

#include <cuda_runtime_api.h>

namespace raysum::gpu {

/// Loads every voxel once. The kernel may write anything to `sink`, which keeps the compiler from dropping the loads.
void launchReadAll(const VoxelGrid& voxels, unsigned* sink, cudaStream_t stream);

} // namespace raysum::gpu
