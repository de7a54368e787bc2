#pragma once

#include "core/projection/ValueTransform.h"
#include "gpu/kernels/DeviceVolumeView.h"

#include <cuda_runtime_api.h>

namespace raysum::gpu {

/// A volume as transformed floats, for rays that step along x or y: [step, z, across]. Each plane has a border of
/// zeros, so that a reader only has to clamp its indices.
struct PaddedPlanes {
    static constexpr int quad = 4; ///< The border's width. Lines start at a multiple of it.

    float* values = nullptr;
    Axis stepAxis = Axis::Y;
    int planeCount = 0;
    int lineLength = 0; ///< With the border, as is the next.
    int lineCount = 0;

    PaddedPlanes() = default;

    PaddedPlanes(const Size3& size, Axis axis)
        : stepAxis(axis), planeCount(static_cast<int>(size[axis])),
          lineLength(static_cast<int>(ceilDivide(axis == Axis::X ? size.y : size.x, quad) + 2) * quad),
          lineCount(static_cast<int>(size.z) + 2) {}

    [[nodiscard]] constexpr std::int64_t valuesPerPlane() const { return std::int64_t{lineLength} * lineCount; }
    [[nodiscard]] constexpr std::int64_t valueCount() const { return planeCount * valuesPerPlane(); }
};

void launchPaddedPlanes(const DeviceVolumeView& voxels, const ValueTransformSpec& transform, const PaddedPlanes& planes,
                        cudaStream_t stream);

} // namespace raysum::gpu
