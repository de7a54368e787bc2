#pragma once

#include <array>
#include <cmath>
#include <memory>
#include <vector>

namespace raysum::phantom {

/// A position or an offset in mm. Single precision, so that twice as many fit in a vector register.
struct Point {
    float x = 0;
    float y = 0;
    float z = 0;
};

constexpr Point operator+(Point a, Point b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}

constexpr Point operator-(Point a, Point b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}

constexpr Point operator*(float factor, Point a) {
    return {factor * a.x, factor * a.y, factor * a.z};
}

constexpr float dot(Point a, Point b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

inline float length(Point a) {
    return std::sqrt(dot(a, a));
}

/// A small cube of voxels that is sampled in one go.
struct VoxelBrick {
    static constexpr int side = 8;
    static constexpr int count = side * side * side;
    using Samples = std::array<float, count>;

    Samples x;
    Samples y;
    Samples z;
    Point center;
    float radiusMm = 0; ///< No voxel's centre is farther from the block's.

    [[nodiscard]] Point point(int index) const { return {x[index], y[index], z[index]}; }
};

/// The signed distance to a surface in mm, negative inside. It may understate the distance, but never changes faster
/// than the position does, so its value at a block's centre tells whether the surface can touch the block.
class DistanceField {
public:
    virtual ~DistanceField() = default;

    [[nodiscard]] virtual float at(Point point) const = 0;
    [[nodiscard]] virtual VoxelBrick::Samples in(const VoxelBrick& brick) const = 0;
};

using SignedDistance = std::shared_ptr<const DistanceField>;

struct Ball {
    Point center;
    float radiusMm = 0;
};

SignedDistance ball(Point center, float radiusMm);
SignedDistance ellipsoid(Point center, Point radiiMm);

/// The straight, tapering rod from one ball to another.
SignedDistance rod(Ball from, Ball to);

/// A smooth tube from the first ball to the last, drawn towards those between.
SignedDistance tube(const std::vector<Ball>& path);

/// A triangle with rounded edges.
SignedDistance plate(Point a, Point b, Point c, float thicknessMm);

/// Everything behind a plane.
SignedDistance halfSpace(Point onPlane, Point outwards);

/// A thin sheet that zigzags about a plane.
SignedDistance seam(Point onPlane, Point across);

/// The union, with the creases filled over about `filletMm`.
SignedDistance join(std::vector<SignedDistance> solids, float filletMm = 0);
SignedDistance cut(const SignedDistance& solid, const SignedDistance& removed, float filletMm = 0);
SignedDistance overlap(const SignedDistance& a, const SignedDistance& b, float filletMm = 0);

/// A negative margin shrinks the solid.
SignedDistance grown(const SignedDistance& solid, float marginMm);

/// The part of a solid at positive x, and its mirror image.
SignedDistance bothSides(const SignedDistance& solid);

} // namespace raysum::phantom
