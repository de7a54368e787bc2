#pragma once

#include "core/image/Box.h"
#include "core/image/ScalarType.h"

#include <memory>
#include <span>
#include <vector>

namespace raysum {

/// Sizes in NumPy's order: the last one runs fastest.
using Shape = std::vector<std::int64_t>;

std::int64_t elementCount(const Shape& shape);

/// Densely packed values in host memory. Copies share the values, so fill an array before handing it on.
class Array {
public:
    Array() = default;

    /// The values start undefined. Throws Error when they do not fit in memory.
    Array(Shape shape, ScalarType type);

    /// Adopts values that `storage` keeps alive.
    Array(Shape shape, ScalarType type, std::shared_ptr<std::byte> storage);

    [[nodiscard]] const Shape& shape() const { return m_shape; }
    [[nodiscard]] ScalarType type() const { return m_type; }
    [[nodiscard]] std::int64_t count() const { return elementCount(m_shape); }
    [[nodiscard]] std::size_t byteCount() const { return static_cast<std::size_t>(count()) * bytesPerValue(m_type); }

    [[nodiscard]] std::byte* bytes() { return m_storage.get(); }
    [[nodiscard]] const std::byte* bytes() const { return m_storage.get(); }

    template <typename T>
    [[nodiscard]] std::span<T> as() {
        requireType(scalarTypeOf<T>());
        return {reinterpret_cast<T*>(bytes()), static_cast<std::size_t>(count())};
    }

    template <typename T>
    [[nodiscard]] std::span<const T> as() const {
        requireType(scalarTypeOf<T>());
        return {reinterpret_cast<const T*>(bytes()), static_cast<std::size_t>(count())};
    }

    /// The same values, which must be as many.
    [[nodiscard]] Array reshaped(Shape shape) const { return {std::move(shape), m_type, m_storage}; }

    /// One value of any type. Too slow for inner loops.
    [[nodiscard]] double valueAt(std::int64_t index) const;

private:
    void requireType(ScalarType type) const;

    Shape m_shape{0};
    ScalarType m_type = ScalarType::UInt8;
    std::shared_ptr<std::byte> m_storage;
};

/// The size of voxels stored as [z, y, x], or of one slice as [y, x].
inline Size3 sizeOf(const Shape& shape) {
    return {shape.back(), shape.at(shape.size() - 2), shape.size() > 2 ? shape.front() : 1};
}

inline Size3 sizeOf(const Array& voxels) {
    return sizeOf(voxels.shape());
}

inline Shape shapeOf(const Size3& size) {
    return {size.z, size.y, size.x};
}

} // namespace raysum
