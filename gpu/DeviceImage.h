#pragma once

#include "core/compute/Image.h"
#include "gpu/kernels/DeviceVolumeView.h"
#include "gpu/runtime/BufferPool.h"

#include <mutex>
#include <optional>

namespace raysum::gpu {

/// Values in device memory, which start undefined. Each reader uses its own thread's stream, so none waits for a
/// running kernel or another reader.
class DeviceImage final : public Image {
public:
    /// Densely packed. Throws OutOfDeviceMemory, whose message names `purpose`.
    DeviceImage(const Shape& shape, ScalarType type, const Pools& pools, std::string_view purpose);

    /// Densely packed in `bytes`.
    DeviceImage(Shape shape, ScalarType type, Pools pools, std::shared_ptr<std::byte> bytes);

    /// A volume in `bytes`, in the pitchedLayout(). `onHost` are the same voxels, which spare readers a download.
    DeviceImage(const Size3& size, ScalarType type, Pools pools, std::shared_ptr<std::byte> bytes,
                std::optional<Array> onHost = std::nullopt);

    [[nodiscard]] std::byte* bytes() { return m_bytes.get(); }
    [[nodiscard]] const DeviceVolumeView& view() const { return m_view; }

    /// A second copy of a volume with x and y exchanged, through which rays that step along x run three times as fast.
    /// One view does not pay for it, so it has no bytes until several were announced, nor while it would take more than
    /// a quarter of `roomBytes`. It lasts as long as the image.
    [[nodiscard]] DeviceVolumeView transposed(std::int64_t viewsAlongX, std::size_t roomBytes) const;

    [[nodiscard]] Array values() const override;
    [[nodiscard]] double valueAt(std::int64_t index) const override;
    [[nodiscard]] DisplayBuffer pixels(MemorySpace preferred, int maxSide) const override;

private:
    [[nodiscard]] std::shared_ptr<const float> devicePixels(int width, int height) const;

    Pools m_pools;
    std::shared_ptr<std::byte> m_bytes;
    DeviceVolumeView m_view;
    std::optional<Array> m_onHost;

    mutable std::mutex m_transposing;
    mutable std::int64_t m_viewsAlongX = 0;
    mutable std::shared_ptr<std::byte> m_transposed;
};

/// Of an image whose memory() is the device's.
const DeviceVolumeView& viewOf(const Image& image);

/// The same for kernels that make vector loads. Throws std::logic_error unless the rows are in the pitchedLayout().
const DeviceVolumeView& pitchedViewOf(const Image& image);

/// Whether voxels fit in that much memory, and leave enough of it to be projected. Throws DeviceError for a size that
/// the kernels cannot take.
bool volumeFits(const Size3& size, ScalarType type, std::size_t roomBytes);

/// A drawing is a new volume at every stroke, and freeing or allocating takes longer than its kernels. So a small
/// volume shares the pool with the results.
bool isPooledVolume(const Size3& size, ScalarType type);

/// Room for `voxels`, which are not copied yet. Unless it is pooled, it is freed with the image.
std::shared_ptr<DeviceImage> allocateVolume(const Array& voxels, const Pools& pools);

} // namespace raysum::gpu
