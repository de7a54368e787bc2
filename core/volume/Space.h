#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace raysum {

/// A storage axis of the file. X runs fastest in memory.
enum class Axis : std::uint8_t { X, Y, Z };

inline constexpr std::array allAxes{Axis::X, Axis::Y, Axis::Z};

constexpr char axisLetter(Axis axis) {
    return static_cast<char>('x' + static_cast<int>(axis));
}

/// One value for each storage axis.
template <typename T>
struct PerAxis {
    T x{};
    T y{};
    T z{};

    constexpr T& operator[](Axis axis) { return axis == Axis::X ? x : (axis == Axis::Y ? y : z); }
    constexpr const T& operator[](Axis axis) const { return axis == Axis::X ? x : (axis == Axis::Y ? y : z); }
    bool operator==(const PerAxis&) const = default;
};

using Size3 = PerAxis<std::int64_t>;
using Vec3 = PerAxis<double>;

constexpr Vec3 operator+(const Vec3& a, const Vec3& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}

constexpr Vec3 operator-(const Vec3& a, const Vec3& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}

constexpr Vec3 operator*(double factor, const Vec3& a) {
    return {factor * a.x, factor * a.y, factor * a.z};
}

constexpr double dot(const Vec3& a, const Vec3& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

constexpr Vec3 cross(const Vec3& a, const Vec3& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

constexpr Vec3 unitVector(Axis axis) {
    Vec3 vector;
    vector[axis] = 1;
    return vector;
}

/// The two axes of a slice across another one, in storage order.
struct PlaneAxes {
    Axis u;
    Axis v;
};

constexpr PlaneAxes planeAxes(Axis across) {
    return {across == Axis::X ? Axis::Y : Axis::X, across == Axis::Z ? Axis::Y : Axis::Z};
}

/// Indices from `begin` up to, but without, `end`.
struct IndexRange {
    std::int64_t begin = 0;
    std::int64_t end = 0;

    [[nodiscard]] constexpr std::int64_t count() const { return end - begin; }
    bool operator==(const IndexRange&) const = default;
};

using Box = PerAxis<IndexRange>;

constexpr Box wholeBox(const Size3& size) {
    return {{0, size.x}, {0, size.y}, {0, size.z}};
}

constexpr Size3 sizeOf(const Box& box) {
    return {box.x.count(), box.y.count(), box.z.count()};
}

struct Interval {
    double low = 0;
    double high = 0;

    [[nodiscard]] constexpr double width() const { return high - low; }
    [[nodiscard]] constexpr double middle() const { return (low + high) / 2; }
    bool operator==(const Interval&) const = default;
};

constexpr std::int64_t ceilDivide(std::int64_t count, std::int64_t group) {
    return (count + group - 1) / group;
}

} // namespace raysum
