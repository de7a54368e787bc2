#pragma once

#include "core/image/Array.h"
#include "core/image/Axis.h"

namespace raysum {

enum class MemorySpace : std::uint8_t { Host, Device };

/// A float copy of a two-dimensional result, for display. Rows are densely packed.
struct DisplayBuffer {
    int width = 0;
    int height = 0;
    MemorySpace memory = MemorySpace::Host;
    std::shared_ptr<const float> data;

    [[nodiscard]] constexpr std::size_t byteCount() const { return sizeof(float) * width * height; }
};

/// The index in a result of `count` values that pixel `index` of `pixelCount` shows.
constexpr std::int64_t indexOfPixel(std::int64_t index, std::int64_t pixelCount, std::int64_t count) {
    return (2 * index + 1) * count / (2 * pixelCount);
}

/// Values in their exact type, on the host or on a device. It may outlive its back end, and may be read and released on
/// any thread.
class Image {
public:
    Image(Shape shape, ScalarType type, MemorySpace memory)
        : m_shape(std::move(shape)), m_type(type), m_memory(memory) {}
    virtual ~Image() = default;
    Image(const Image&) = delete;
    Image& operator=(const Image&) = delete;

    [[nodiscard]] const Shape& shape() const { return m_shape; }
    [[nodiscard]] ScalarType type() const { return m_type; }
    [[nodiscard]] MemorySpace memory() const { return m_memory; }

    /// All values, in host memory. An image on the host shares them.
    [[nodiscard]] virtual Array values() const = 0;

    /// One value. Never waits for a running projection, so the window may call it.
    [[nodiscard]] virtual double valueAt(std::int64_t index) const = 0;

    /// A side longer than `maxSide` is subsampled to that many pixels. An image on the host ignores `preferred`.
    [[nodiscard]] virtual DisplayBuffer pixels(MemorySpace preferred, int maxSide) const = 0;

private:
    Shape m_shape;
    ScalarType m_type;
    MemorySpace m_memory;
};

using ImagePtr = std::shared_ptr<const Image>;

} // namespace raysum
