#pragma once

#include "gpu/transfer/DeviceVolume.h"

#include <condition_variable>
#include <future>

namespace raysum::gpu {

/// Starts CUDA and uploads a volume on a thread of its own, while the volume is being read. It gives up in silence:
/// a projector then uploads the volume itself, and reports what is wrong.
class AsyncUpload {
public:
    explicit AsyncUpload(Pools pools);
    ~AsyncUpload();
    AsyncUpload(const AsyncUpload&) = delete;
    AsyncUpload& operator=(const AsyncUpload&) = delete;

    /// A SliceReadyCallback for one volume.
    void arrived(const Array& voxels, std::int64_t sliceCount);

    /// Waits for the upload of these very voxels and hands it over, once. Null where there is none.
    std::unique_ptr<DeviceVolume> take(const Array& voxels);

private:
    std::unique_ptr<DeviceVolume> upload(const Pools& pools);

    /// Returns the number of slices that have arrived when it passes `sliceCount`. Throws Cancelled.
    std::int64_t waitForMoreThan(std::int64_t sliceCount);

    std::mutex m_mutex;
    std::condition_variable m_changed;
    Array m_voxels;
    std::int64_t m_sliceCount = 0;
    bool m_abandoned = false;
    std::future<std::unique_ptr<DeviceVolume>> m_upload;
};

} // namespace raysum::gpu
