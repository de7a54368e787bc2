#pragma once

#include "core/geometry/rays/VectorSearch.h"
#include "gpu/kernels/DeviceVolumeView.h"

#include <cuda_runtime_api.h>

namespace raysum::gpu {

/// For a plan with a search along an axis.
void launchAxisSearch(const ProjectionPlan& plan, const DeviceVolumeView& voxels, double* result, cudaStream_t stream);

struct VectorSearchJob {
    VectorSearch search;
    DeviceVolumeView voxels;     ///< The volume's slices from `firstSlice` on.
    DeviceVolumeView transposed; ///< The whole volume with x and y exchanged, if it has bytes.
    std::int64_t firstSlice = 0;
    ValueTransformSpec transform;
};

/// `rays` are numbered as in VectorSearch::trace().
void launchVectorSearch(const VectorSearchJob& job, IndexRange rays, cudaStream_t stream);

} // namespace raysum::gpu
