#pragma once

#include "core/image/ScalarType.h"

#include <cuda_runtime_api.h>

namespace raysum::gpu {

/// A densely packed two-dimensional result on the device.
struct ResultImage {
    const void* values = nullptr;
    ScalarType type = ScalarType::Float32;
    std::int64_t width = 0;
    std::int64_t height = 0;
};

/// Converts `image` to float, subsampled to `width` by `height` pixels.
void launchDisplayPixels(const ResultImage& image, float* pixels, int width, int height, cudaStream_t stream);

/// Fails where the program holds no code that this GPU can run.
cudaError_t loadDisplayKernel();

} // namespace raysum::gpu
