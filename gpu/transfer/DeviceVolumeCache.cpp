#include "gpu/transfer/DeviceVolumeCache.h"

namespace raysum::gpu {

Array DeviceVolumeCache::keep(Array voxels, const std::byte* onDevice, const Pools& pools) {
    // The volume before this one may still be on show, and need working memory.
    if (!DeviceVolume::fits(voxels, pools.budget->roomBytes() / 2)) {
        return voxels;
    }
    const auto copies = std::make_shared<Copies>(Copies{voxels, std::make_unique<DeviceVolume>(voxels, pools)});
    copies->device->copyFrom(onDevice);
    const std::scoped_lock lock(m_mutex);
    m_copies = copies;
    return {voxels.shape(), voxels.type(), {copies, voxels.bytes()}};
}

std::unique_ptr<DeviceVolume> DeviceVolumeCache::take(const Array& voxels) {
    const std::scoped_lock lock(m_mutex);
    const auto copies = m_copies.lock();
    const bool same = copies && voxels.bytes() == copies->host.bytes() && voxels.shape() == copies->host.shape();
    return same ? std::move(copies->device) : nullptr;
}

} // namespace raysum::gpu
