#pragma once

#include "gpu/kernels/VoxelGrid.h"

namespace raysum::gpu {

/// How voxels lie on the device: in their own type and order, with rows padded so that any size loads in packets.
VoxelGrid paddedGrid(const Size3& size, ValueType type, const std::byte* bytes = nullptr);

std::size_t byteCountOf(const VoxelGrid& grid);

} // namespace raysum::gpu
