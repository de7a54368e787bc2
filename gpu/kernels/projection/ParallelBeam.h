#pragma once

#include "core/geometry/rays/RayLimits.h"
#include "core/projection/Reducers.h"
#include "core/projection/ValueTransformSpec.h"
#include "gpu/kernels/DeviceVolumeView.h"

#include <cuda_runtime_api.h>

namespace raysum::gpu {

/// One angle through many slices, read in place.
struct ParallelBeamJob {
    SliceStack slices;
    ValueTransformSpec transform;
    ProjectionMode mode = ProjectionMode::Sum;
    ParallelRays rays;
    RayLimits limits;
    bool hasDepthRange = false;
    std::int64_t columnCount = 0;
    float* result = nullptr; ///< [slice, column]
};

/// Calls visitor<Voxel, R, limited>() for a job's kernel. One that is `limited` checks each sample against the limits.
/// A whole sum without a bone gain saves that, since the zeros outside do the same.
template <typename Visitor>
void visitParallelKernel(const ParallelBeamJob& job, const Visitor& visitor) {
    visitVoxelType(job.slices.type, [&]<typename Voxel>(Voxel) {
        if (isAdditive(job.mode) && !job.hasDepthRange && job.transform.boneGain == 1) {
            visitor.template operator()<Voxel, Sum<double>, false>();
        } else {
            visitReducer(job.mode, [&]<Reducer R>(R) { visitor.template operator()<Voxel, R, true>(); });
        }
    });
}

/// Serves any angle, and is fast unless the rays step along x or the voxels are small.
void launchParallelDirect(const ParallelBeamJob& job, cudaStream_t stream);

/// Whether tiles make the rays faster.
bool suitsParallelTiled(const ParallelBeamJob& job);

void launchParallelTiled(const ParallelBeamJob& job, cudaStream_t stream);

/// Adds to a sum in a slab the samples that count only in part, which those two leave out.
void launchSlabEnds(const ParallelBeamJob& job, cudaStream_t stream);

} // namespace raysum::gpu
