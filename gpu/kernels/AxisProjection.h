#pragma once

#include "core/projection/Request.h"
#include "gpu/kernels/VoxelGrid.h"

#include <cuda_runtime_api.h>

namespace raysum::gpu {

struct AxisJob {
    VoxelGrid voxels;
    Rescale rescale;
    AxisRequest request;
    double weight = 1;                         ///< What one voxel counts for in a Float64 result.
    ValueType resultType = ValueType::Float64; ///< Or Int64, for a sum of whole numbers.
    void* result = nullptr;                    ///< [v, u]
};

void launchAxisProjection(const AxisJob& job, cudaStream_t stream);

} // namespace raysum::gpu
