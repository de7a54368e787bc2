#pragma once

#include "gpu/kernels/DeviceVolumeView.h"

#include <cuda_runtime_api.h>

namespace raysum::gpu {

/// Loads every voxel once. The kernel may write anything to `sink`, which keeps the compiler from dropping the loads.
void launchBandwidthProbe(const DeviceVolumeView& voxels, unsigned* sink, cudaStream_t stream);

} // namespace raysum::gpu
