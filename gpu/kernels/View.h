#pragma once

#include "core/projection/Rays.h"
#include "gpu/kernels/VoxelGrid.h"

#include <cuda_runtime_api.h>

namespace raysum::gpu {

/// One angle through many slices, read where they lie.
struct ViewJob {
    SliceStack slices;
    Rescale rescale;
    Reduction reduction;
    ParallelRays rays;
    std::int64_t binCount = 0;
    float* result = nullptr; ///< [slice, bin]
};

/// Serves any view, and is fast unless the rays step along x.
void launchDirectView(const ViewJob& job, cudaStream_t stream);

/// Whether the rays step along x, and lie close enough together to share tiles.
bool suitsTiledView(const ViewJob& job);

void launchTiledView(const ViewJob& job, cudaStream_t stream);

} // namespace raysum::gpu
