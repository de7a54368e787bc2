#pragma once

#include "gpu/transfer/DeviceVolume.h"

namespace raysum::gpu {

/// Keeps the latest volume that was computed on the device there, until a projector takes it or its voxels on the host
/// are freed. Safe on any thread.
class DeviceVolumeCache {
public:
    /// Returns the voxels to use from now on. Keeps nothing where there is no room to project it.
    [[nodiscard]] Array keep(Array voxels, const std::byte* onDevice, const Pools& pools);

    /// Hands over these very voxels, once. Null for any others.
    [[nodiscard]] std::unique_ptr<DeviceVolume> take(const Array& voxels);

private:
    struct Copies {
        Array host;
        std::unique_ptr<DeviceVolume> device;
    };

    std::mutex m_mutex;
    std::weak_ptr<Copies> m_copies;
};

} // namespace raysum::gpu
