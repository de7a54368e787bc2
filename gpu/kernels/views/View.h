#pragma once

#include "core/projection/Reducers.h"
#include "core/projection/ValueRule.h"
#include "core/projection/rays/RayLimits.h"
#include "gpu/kernels/VoxelGrid.h"

#include <cuda_runtime_api.h>

namespace raysum::gpu {

/// One angle through many slices, read where they lie.
struct ViewJob {
    SliceStack slices;
    ValueRule rule;
    Mode mode = Mode::Sum;
    ParallelRays rays;
    RayLimits limits;
    bool hasDepthRange = false;
    std::int64_t binCount = 0;
    float* result = nullptr; ///< [slice, bin]
};

/// Calls visitor<Voxel, R, limited>() for a job's kernel. One that is `limited` checks each sample against the limits.
/// A whole sum saves that, since the zeros outside do the same.
template <typename Visitor>
void visitViewKernel(const ViewJob& job, const Visitor& visitor) {
    visitVoxelType(job.slices.type, [&]<typename Voxel>(Voxel) {
        if (isAdditive(job.mode) && !job.hasDepthRange) {
            visitor.template operator()<Voxel, Sum<double>, false>();
        } else {
            visitReducer(job.mode, [&]<Reducer R>(R) { visitor.template operator()<Voxel, R, true>(); });
        }
    });
}

/// Serves any view, and is fast unless the rays step along x.
void launchDirectView(const ViewJob& job, cudaStream_t stream);

/// Whether the rays step along x, and lie close enough together to share tiles.
bool suitsTiledView(const ViewJob& job);

void launchTiledView(const ViewJob& job, cudaStream_t stream);

} // namespace raysum::gpu
