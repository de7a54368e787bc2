#pragma once

#include "gpu/transfer/StagedCopier.h"

namespace raysum::gpu {

/// All of a volume's voxels on the device.
class DeviceVolume {
public:
    /// Whether the voxels fit in that much memory, and leave enough of it to be projected.
    static bool fits(const Array& voxels, std::size_t roomBytes);

    /// Makes room for the voxels, but copies none. Throws DeviceError, or OutOfDeviceMemory.
    DeviceVolume(Array voxels, const Pools& pools);

    void upload(IndexRange slices, const Progress& progress);

    /// In place of an upload, where the device has all voxels already, with no padding.
    void copyFrom(const std::byte* onDevice);

    /// For a kernel to fill, in place of an upload.
    [[nodiscard]] std::byte* bytes() { return m_buffer.bytes(); }

    [[nodiscard]] const DeviceVolumeView& grid() const { return m_grid; }

private:
    Array m_voxels;
    DeviceVolumeView m_grid;
    Buffer m_buffer;
    StagedCopier m_copier;
};

} // namespace raysum::gpu
