#pragma once

#include "core/compute/Backend.h"
#include "gpu/runtime/BufferPool.h"

#include <condition_variable>
#include <future>
#include <mutex>

namespace raysum::gpu {

/// Starts CUDA and uploads a volume on a thread of its own, while the volume is being read. A failure is not reported:
/// prepareVolume() then uploads the volume, and reports what is wrong.
class AsyncUpload final : public VolumeUpload {
public:
    explicit AsyncUpload(Pools pools);
    ~AsyncUpload() override;
    AsyncUpload(const AsyncUpload&) = delete;
    AsyncUpload& operator=(const AsyncUpload&) = delete;

    void addSlices(const Array& voxels, std::int64_t sliceCount) override;
    [[nodiscard]] ImagePtr finish(const Array& voxels) override;

private:
    ImagePtr upload(const Pools& pools);

    /// Returns the number of slices that have arrived when it passes `sliceCount`. Throws Cancelled.
    std::int64_t waitForMoreThan(std::int64_t sliceCount);

    std::mutex m_mutex;
    std::condition_variable m_changed;
    Array m_voxels;
    std::int64_t m_sliceCount = 0;
    bool m_abandoned = false;
    std::future<ImagePtr> m_upload;
};

} // namespace raysum::gpu
