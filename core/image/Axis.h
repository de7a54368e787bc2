#pragma once

#include <array>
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

/// The two axes of a slice across another one, in storage order.
struct PlaneAxes {
    Axis u;
    Axis v;
};

constexpr PlaneAxes planeAxes(Axis across) {
    return {across == Axis::X ? Axis::Y : Axis::X, across == Axis::Z ? Axis::Y : Axis::Z};
}

} // namespace raysum
