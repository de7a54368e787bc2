#pragma once

#include "core/geometry/rays/VectorRays.h"
#include "gpu/kernels/projection/PaddedPlanes.h"

namespace raysum::gpu {

/// Sums along the rays of neighbouring cones whose detector columns run along z. Only the rays that step through
/// `planes` get a result. No ray steps along z or has a limit in depth.
struct ConeColumnsJob {
    /// Rays that lie further apart, in voxels, would skip most of what a block loads.
    static constexpr double widestPitch = 2.5;

    PaddedPlanes planes;
    VectorRays rays;
    const VectorView* views = nullptr; ///< On the device.
    int viewCount = 0;
    int viewsPerBlock = 8; ///< Or 16.
    std::int64_t columnCount = 0;
    IndexRange rows;
    float* result = nullptr;
    ResultStrides strides;
};

struct ConeColumnsBlocks {
    std::int64_t count = 0;
    std::int64_t raysInEach = 0;
};

ConeColumnsBlocks blocksOf(const ConeColumnsJob& job);

void launchConeColumns(const ConeColumnsJob& job, IndexRange blocks, cudaStream_t stream);

} // namespace raysum::gpu
