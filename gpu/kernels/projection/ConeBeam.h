#pragma once

#include "core/geometry/rays/VectorRays.h"
#include "core/projection/ValueTransformSpec.h"
#include "gpu/kernels/DeviceVolumeView.h"

#include <cuda_runtime_api.h>

namespace raysum::gpu {

/// Chunks of so many rows fill whole blocks.
inline constexpr int beamRowsPerGroup = 32;

/// Some rows of a fan, a cone or any view vectors, through voxels that are read in place.
struct BeamJob {
    DeviceVolumeView voxels;
    Axis rotationAxis = Axis::Z;
    ValueTransformSpec transform;
    ProjectionMode mode = ProjectionMode::Sum;
    BeamRays rays;
    const Rotation* angles = nullptr; ///< On the device, for `rays`.
    VectorRays vectorRays;
    const VectorView* views = nullptr; ///< On the device, for `vectorRays`, which then take the place of `rays`.
    std::int64_t angleCount = 0;
    IndexRange rows;
    bool isSingleSinogram = false; ///< As opposed to a stack, which has the same bits however few its rows are.
    std::int64_t columnCount = 0;
    float* result = nullptr; ///< [row, angle, column]
    std::int64_t rowStride = 0;
};

void launchConeBeam(const BeamJob& job, cudaStream_t stream);

} // namespace raysum::gpu
