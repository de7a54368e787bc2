#pragma once

#include "core/projection/ValueRule.h"
#include "core/projection/rays/BeamRays.h"
#include "gpu/kernels/VoxelGrid.h"

#include <cuda_runtime_api.h>

namespace raysum::gpu {

/// Chunks of so many rows fill whole blocks.
inline constexpr int beamRowsPerGroup = 32;

/// Some rows of a fan or a cone at some angles, through voxels that are read where they lie.
struct BeamJob {
    VoxelGrid voxels;
    Axis about = Axis::Z;
    ValueRule rule;
    Mode mode = Mode::Sum;
    BeamRays rays;
    const Rotation* turns = nullptr; ///< On the device.
    std::int64_t angleCount = 0;
    IndexRange rows;
    bool isSingleSinogram = false; ///< As opposed to a stack, which has the same bits however few its rows are.
    std::int64_t binCount = 0;
    float* result = nullptr; ///< [row, angle, bin]
    std::int64_t rowStride = 0;
};

void launchBeam(const BeamJob& job, cudaStream_t stream);

} // namespace raysum::gpu
