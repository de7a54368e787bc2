#pragma once

#include "core/projection/ProjectionRequest.h"
#include "gpu/kernels/DeviceVolumeView.h"

#include <cuda_runtime_api.h>

namespace raysum::gpu {

struct AxisJob {
    DeviceVolumeView voxels;
    Rescale rescale;
    AxisProjectionRequest request;
    double weight = 1;                           ///< What one voxel counts for in a sum of Float64.
    ScalarType resultType = ScalarType::Float64; ///< Or Int64, for a sum of whole numbers.
    void* result = nullptr;                      ///< [v, u]
    bool sumKeepsMissing = false;                ///< Whether the sum of a ray without a value is missing, and not 0.
};

/// For every mode but the median.
void launchAxisProjection(const AxisJob& job, cudaStream_t stream);

} // namespace raysum::gpu
