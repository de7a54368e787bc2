#pragma once

#include "core/volume/Array.h"
#include "core/volume/Space.h"

namespace raysum {

enum class Memory : std::uint8_t { Host, Device };

/// A float copy of a two-dimensional result, for display. Rows are densely packed.
struct Pixels {
    int width = 0;
    int height = 0;
    Memory memory = Memory::Host;
    std::shared_ptr<const float> data;
};

/// The index in a result of `count` values that pixel `index` of `pixelCount` shows.
constexpr std::int64_t indexOfPixel(std::int64_t index, std::int64_t pixelCount, std::int64_t count) {
    return (2 * index + 1) * count / (2 * pixelCount);
}

/// Finished values in their exact type, left where they were computed. May outlive its projector,
/// and may be read and released on any thread.
class Result {
public:
    Result(Shape shape, ValueType type) : m_shape(std::move(shape)), m_type(type) {}
    virtual ~Result() = default;
    Result(const Result&) = delete;
    Result& operator=(const Result&) = delete;

    [[nodiscard]] const Shape& shape() const { return m_shape; }
    [[nodiscard]] ValueType type() const { return m_type; }

    /// All values, in host memory.
    [[nodiscard]] virtual Array values() const = 0;

    /// One value. Never waits for a running projection, so the window may call it.
    [[nodiscard]] virtual double valueAt(std::int64_t index) const = 0;

    /// A side longer than `maxSide` is thinned to that many pixels. A result on the host ignores `preferred`.
    [[nodiscard]] virtual Pixels pixels(Memory preferred, int maxSide) const = 0;

private:
    Shape m_shape;
    ValueType m_type;
};

} // namespace raysum
