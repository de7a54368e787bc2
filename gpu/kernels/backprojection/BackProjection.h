#pragma once

#include "core/reconstruction/PixelToDetector.h"

#include <cuda_runtime_api.h>

namespace raysum::gpu {

/// Adds some views to some slices. All pointers are to device memory.
struct BackProjectionJob {
    /// Kernels take slices in groups that start at multiples of this, so that a slice has the same bits in any job.
    static constexpr int slicesPerGroup = 32;

    const float* values = nullptr; ///< [row, view, column], from the first of `rows` and of the views on.
    IndexRange rows;
    std::int64_t rowStride = 0;
    std::int64_t columnCount = 0;
    const PixelToDetector* maps = nullptr;
    std::int64_t viewCount = 0;

    float* voxels = nullptr; ///< [slice, v, u], from the first of `slices` on.
    IndexRange slices;
    std::int64_t nu = 0;
    std::int64_t nv = 0;

    // For a cone.
    float middleRow = 0;
    float sourceSlice = 0;
};

/// Picks one of the kernels below.
void launchBackProjection(const BackProjectionJob& job, const ScanGeometry& geometry, cudaStream_t stream);

// These three pass the detector through shared memory. They return false where their tile would not hold its part.
// `columnsPerPixel` is how many columns a pixel's diagonal covers at the axis.
bool launchParallelSlices(const BackProjectionJob& job, double columnsPerPixel, cudaStream_t stream);
bool launchParallelStack(const BackProjectionJob& job, double columnsPerPixel, cudaStream_t stream);
bool launchConeTiles(const BackProjectionJob& job, double columnsPerPixel, const ScanGeometry& geometry,
                     cudaStream_t stream);

/// Serves any geometry.
void launchDirectBackProjection(const BackProjectionJob& job, bool isCone, bool hasFewSlices, cudaStream_t stream);

} // namespace raysum::gpu
