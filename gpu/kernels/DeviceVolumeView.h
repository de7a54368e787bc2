#pragma once

#include "core/image/Box.h"
#include "core/image/ScalarType.h"

namespace raysum::gpu {

/// The widest load that a thread can make.
inline constexpr int vectorLoadBytes = 16;

/// Stored values on the device. In a volume each row is aligned for vector loads, and padded to a whole number of them.
struct DeviceVolumeView {
    const std::byte* bytes = nullptr;
    ScalarType type = ScalarType::UInt8;
    Size3 size;
    Size3 strides; ///< In voxels.
};

/// Voxels seen as slices across a rotation axis.
struct SliceStack {
    const std::byte* bytes = nullptr;
    ScalarType type = ScalarType::UInt8;
    std::int64_t sliceCount = 0;
    std::int64_t sliceStride = 0;
    std::int64_t nu = 0;
    std::int64_t uStride = 0;
    std::int64_t nv = 0;
    std::int64_t vStride = 0;
};

inline SliceStack sliceStack(const DeviceVolumeView& volume, Axis rotationAxis, IndexRange slices) {
    const auto [u, v] = planeAxes(rotationAxis);
    const auto skipped = static_cast<std::size_t>(slices.begin * volume.strides[rotationAxis]);
    return {.bytes = volume.bytes + skipped * bytesPerValue(volume.type),
            .type = volume.type,
            .sliceCount = slices.count(),
            .sliceStride = volume.strides[rotationAxis],
            .nu = volume.size[u],
            .uStride = volume.strides[u],
            .nv = volume.size[v],
            .vStride = volume.strides[v]};
}

} // namespace raysum::gpu
