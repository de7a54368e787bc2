#pragma once

#include "core/compute/Image.h"
#include "gpu/runtime/BufferPool.h"

namespace raysum::gpu {

/// Values in device memory. Each reader uses its own thread's stream, so none waits for the projector or another
/// reader.
class DeviceImage final : public Image {
public:
    /// The values start undefined. Throws OutOfDeviceMemory.
    DeviceImage(Shape shape, ScalarType type, Pools pools);

    /// For the projector to fill.
    [[nodiscard]] void* data() { return m_values.get(); }

    [[nodiscard]] Array values() const override;
    [[nodiscard]] double valueAt(std::int64_t index) const override;
    [[nodiscard]] DisplayBuffer pixels(MemorySpace preferred, int maxSide) const override;

private:
    [[nodiscard]] std::shared_ptr<const float> devicePixels(int width, int height) const;

    Pools m_pools;
    std::shared_ptr<std::byte> m_values;
};

} // namespace raysum::gpu
