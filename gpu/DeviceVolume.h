#pragma once

#include "core/volume/Volume.h"
#include "core/work/Progress.h"
#include "gpu/kernels/VoxelGrid.h"
#include "gpu/runtime/Buffer.h"

namespace raysum::gpu {

/// A volume's voxels on the device, in their own type and order. Rows are padded so that any size loads in packets.
class DeviceVolume {
public:
    /// Throws DeviceError, or OutOfDeviceMemory.
    DeviceVolume(const Volume& volume, const Progress& progress);

    [[nodiscard]] const VoxelGrid& grid() const { return m_grid; }

private:
    Buffer m_buffer;
    VoxelGrid m_grid;
};

} // namespace raysum::gpu
