#pragma once

#include "gpu/kernels/DeviceVolumeView.h"

#include <cuda_runtime_api.h>

namespace raysum::gpu {

/// Copies a volume into `to`, whose x is its y and whose y is its x.
void launchTransposeSlices(const DeviceVolumeView& from, const DeviceVolumeView& to, std::byte* bytesOfTo,
                           cudaStream_t stream);

} // namespace raysum::gpu
