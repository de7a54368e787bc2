#pragma once

#include "core/projection/Request.h"
#include "gpu/kernels/VoxelGrid.h"

#include <cuda_runtime_api.h>

namespace raysum::gpu {

struct AxisJob {
    VoxelGrid voxels;
    Rescale rescale;
    AxisRequest request;
    double weight = 1;                         ///< What one voxel counts for in a sum of Float64.
    ValueType resultType = ValueType::Float64; ///< Or Int64, for a sum of whole numbers.
    void* result = nullptr;                    ///< [v, u]
    bool sumKeepsHoles = false;                ///< Whether the sum of a ray without a value is a hole, and not 0.
};

/// For every mode but the median.
void launchAxisProjection(const AxisJob& job, cudaStream_t stream);

} // namespace raysum::gpu
