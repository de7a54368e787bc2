#include "gpu/transfer/AsyncUpload.h"

#include "core/Error.h"
#include "gpu/Cuda.h"
#include "gpu/DeviceImage.h"
#include "gpu/transfer/StagedCopier.h"

namespace raysum::gpu {

AsyncUpload::AsyncUpload(Pools pools)
    : m_upload(std::async(std::launch::async, [this, pools = std::move(pools)] { return upload(pools); })) {}

AsyncUpload::~AsyncUpload() {
    const std::scoped_lock lock(m_mutex);
    m_abandoned = true;
    m_changed.notify_one();
}

void AsyncUpload::addSlices(const Array& voxels, std::int64_t sliceCount) {
    const std::scoped_lock lock(m_mutex);
    if (m_sliceCount == 0) {
        m_voxels = voxels;
    }
    m_sliceCount = sliceCount;
    m_changed.notify_one();
}

ImagePtr AsyncUpload::finish(const Array& voxels) {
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

ImagePtr AsyncUpload::upload(const Pools& pools) {
    if (cudaUnavailableReason()) {
        return nullptr;
    }
    waitForMoreThan(0);
    // The volume before this one may still be displayed, and need working memory.
    if (!volumeFits(sizeOf(m_voxels), m_voxels.type(), pools.budget->roomBytes() / 2)) {
        return nullptr;
    }
    const std::shared_ptr<DeviceImage> volume = allocateVolume(m_voxels, pools);
    const auto [bytes, type, size, strides] = volume->view();
    const StagedCopier copier(pools.pinned, m_voxels.byteCount());
    const auto endIfAbandoned = [this](double /*fractionDone*/) { waitForMoreThan(0); };
    for (IndexRange slices; slices.end < size.z;) {
        slices = {slices.end, waitForMoreThan(slices.end)};
        copier.upload(m_voxels, {{0, size.x}, {0, size.y}, slices},
                      volume->bytes() + slices.begin * strides.z * bytesPerValue(type), endIfAbandoned);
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
