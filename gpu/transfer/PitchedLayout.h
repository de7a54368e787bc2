#pragma once

#include "gpu/kernels/DeviceVolumeView.h"

namespace raysum::gpu {

/// How voxels lie on the device: in their own type and order, with rows padded so that vector loads serve any size.
DeviceVolumeView pitchedLayout(const Size3& size, ScalarType type, const std::byte* bytes = nullptr);

std::size_t byteCountOf(const DeviceVolumeView& volume);

} // namespace raysum::gpu
