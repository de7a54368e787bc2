#pragma once

#include "core/image/Axis.h"

#include <cmath>

namespace raysum {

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

inline double length(const Vec3& vector) {
    return std::hypot(vector.x, vector.y, vector.z);
}

inline Vec3 normalized(const Vec3& vector) {
    return 1 / length(vector) * vector;
}

constexpr Vec3 toVec3(const PerAxis<std::int64_t>& counts) {
    return {static_cast<double>(counts.x), static_cast<double>(counts.y), static_cast<double>(counts.z)};
}

constexpr Vec3 unitVector(Axis axis) {
    Vec3 vector;
    vector[axis] = 1;
    return vector;
}

} // namespace raysum
