#pragma once

#include "gpu/kernels/DeviceVolumeView.h"

#include <cuda_runtime_api.h>

namespace raysum::gpu {

/// The operands of Reconstructor::residual() and update(), all of Float32.
struct SirtStep {
    DeviceVolumeView values;
    DeviceVolumeView other; ///< Without bytes for zeros.
    DeviceVolumeView divisor;
    float least = 0;
};

/// `squares` gets the sum of each line.
void launchResidual(const SirtStep& step, float* result, float* squares, cudaStream_t stream);

/// Pads the result's lines with zeros.
void launchUpdate(const SirtStep& step, float floor, float* result, std::int64_t lineStride, cudaStream_t stream);

} // namespace raysum::gpu
