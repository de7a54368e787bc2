#pragma once

#include "core/reconstruction/PixelToDetector.h"

#include <cuda_runtime_api.h>

namespace raysum::gpu {

/// All pointers are to device memory.
struct BackProjectionJob {
    const float* rows = nullptr; ///< [rowCount, columnCount]
    const PixelToDetector* maps = nullptr;
    std::int64_t rowCount = 0;
    std::int64_t columnCount = 0;
    double columnsPerPixel = 0; ///< At least |perU| + |perV| of every map.
    float* slice = nullptr;     ///< [nv, nu], to which the rows are added.
    std::int64_t nu = 0;
    std::int64_t nv = 0;
};

void launchBackProjection(const BackProjectionJob& job, cudaStream_t stream);

} // namespace raysum::gpu
