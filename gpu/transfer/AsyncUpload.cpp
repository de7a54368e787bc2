#include "gpu/transfer/AsyncUpload.h"

#include "core/Error.h"
#include "gpu/CudaProjector.h"

namespace raysum::gpu {

AsyncUpload::AsyncUpload(Pools pools)
    : m_upload(std::async(std::launch::async, [this, pools = std::move(pools)] { return upload(pools); })) {}

AsyncUpload::~AsyncUpload() {
    const std::scoped_lock lock(m_mutex);
    m_abandoned = true;
    m_changed.notify_one();
}

void AsyncUpload::arrived(const Array& voxels, std::int64_t sliceCount) {
    const std::scoped_lock lock(m_mutex);
    if (m_sliceCount == 0) {
        m_voxels = voxels;
    }
    m_sliceCount = sliceCount;
    m_changed.notify_one();
}

std::unique_ptr<DeviceVolume> AsyncUpload::take(const Array& voxels) {
    std::unique_lock lock(m_mutex);
    const bool same =
        voxels.bytes() == m_voxels.bytes() && voxels.shape() == m_voxels.shape() && voxels.type() == m_voxels.type();
    if (!same || m_sliceCount < sizeOf(voxels).z) {
        return nullptr;
    }
    auto pending = std::move(m_upload);
    lock.unlock();
    try {
        return pending.valid() ? pending.get() : nullptr;
    } catch (const DeviceError&) {
        return nullptr;
    }
}

std::unique_ptr<DeviceVolume> AsyncUpload::upload(const Pools& pools) {
    if (cudaUnavailableReason()) {
        return nullptr;
    }
    waitForMoreThan(0);
    // The volume before this one may still be on show, and need working memory.
    if (!DeviceVolume::fits(m_voxels, pools.budget->roomBytes() / 2)) {
        return nullptr;
    }
    auto volume = std::make_unique<DeviceVolume>(m_voxels, pools);
    const auto endIfAbandoned = [this](double /*fractionDone*/) { waitForMoreThan(0); };
    for (IndexRange slices; slices.end < volume->grid().size.z;) {
        slices = {slices.end, waitForMoreThan(slices.end)};
        volume->upload(slices, endIfAbandoned);
    }
    return volume;
}

std::int64_t AsyncUpload::waitForMoreThan(std::int64_t sliceCount) {
    std::unique_lock lock(m_mutex);
    m_changed.wait(lock, [&] { return m_abandoned || m_sliceCount > sliceCount; });
    if (m_abandoned) {
        throw Cancelled();
    }
    return m_sliceCount;
}

} // namespace raysum::gpu
