#include "core/phantoms/Ellipsoids.h"

#include "core/geometry/rays/Rays.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

namespace raysum::phantom {
namespace {

/// Centred in the plane z = 0 of a cube that reaches from -1 to 1. Values add up where ellipsoids overlap.
struct Ellipsoid {
    double value = 0;
    double x = 0;
    double y = 0;
    Vec3 radii;
    Rotation turn; ///< About z.
};

/// The range of x that a line along x spends inside.
std::optional<Interval> chord(const Ellipsoid& shape, double y, double z) {
    const auto toUnitBall = [&](const Vec3& v) {
        return Vec3{(v.x * shape.turn.cos + v.y * shape.turn.sin) / shape.radii.x,
                    (v.y * shape.turn.cos - v.x * shape.turn.sin) / shape.radii.y, v.z / shape.radii.z};
    };
    const Vec3 start = toUnitBall({-shape.x, y - shape.y, z});
    const Vec3 along = toUnitBall({1, 0, 0});
    const double middle = -dot(start, along) / dot(along, along);
    const double halfSquared = middle * middle - (dot(start, start) - 1) / dot(along, along);
    if (halfSquared <= 0) {
        return std::nullopt;
    }
    return Interval{middle - std::sqrt(halfSquared), middle + std::sqrt(halfSquared)};
}

/// Notes a step in a row's values at a fractional index, in a list of the differences between neighbours.
void addStep(std::vector<double>& differences, double position, double height) {
    const auto index = static_cast<std::size_t>(position);
    const double before = position - static_cast<double>(index);
    differences[index] += (1 - before) * height;
    differences[index + 1] += before * height;
}

/// Each voxel gets its mean value: exact along x, and over a few lines in y and z.
void fillRow(const std::vector<Ellipsoid>& shapes, std::int64_t y, std::int64_t z, std::span<float> row) {
    constexpr std::array lines{1.0 / 6, 3.0 / 6, 5.0 / 6};
    const double halfSize = static_cast<double>(row.size()) / 2;
    const auto position = [&](std::int64_t index, double line) {
        return (static_cast<double>(index) + line) / halfSize - 1;
    };
    std::vector<double> differences(row.size() + 1);
    for (const Ellipsoid& shape : shapes) {
        const double share = shape.value / (lines.size() * lines.size());
        for (const double lineZ : lines) {
            for (const double lineY : lines) {
                if (const auto inside = chord(shape, position(y, lineY), position(z, lineZ))) {
                    addStep(differences, (inside->low + 1) * halfSize, share);
                    addStep(differences, (inside->high + 1) * halfSize, -share);
                }
            }
        }
    }
    double value = 0;
    for (std::size_t x = 0; x < row.size(); ++x) {
        value += differences[x];
        // Steps that cancel leave a rounding error, and empty space should be exactly 0.
        row[x] = value < 1e-9 ? 0.0F : static_cast<float>(value);
    }
}

Array sumOf(const std::vector<Ellipsoid>& shapes, std::int64_t size, const Progress& progress) {
    Array array({size, size, size}, ScalarType::Float32);
    const std::span voxels = array.as<float>();
    for (std::int64_t z = 0; z < size; ++z) {
        progress(static_cast<double>(z) / static_cast<double>(size));
        tbb::parallel_for(std::int64_t{0}, size,
                          [&](std::int64_t y) { fillRow(shapes, y, z, voxels.subspan((z * size + y) * size, size)); });
    }
    return array;
}

} // namespace

Array sheppLogan(std::int64_t size, const Progress& progress) {
    // The published table has y pointing up, and row 0 is shown at the top, so y and the angles are negated.
    const std::vector<Ellipsoid> shapes{
        {1.0, 0, 0, {0.69, 0.92, 0.81}},
        {-0.8, 0, 0.0184, {0.6624, 0.874, 0.78}},
        {-0.2, 0.22, 0, {0.11, 0.31, 0.22}, rotation(18)},
        {-0.2, -0.22, 0, {0.16, 0.41, 0.28}, rotation(-18)},
        {0.1, 0, -0.35, {0.21, 0.25, 0.41}},
        {0.1, 0, -0.1, {0.046, 0.046, 0.05}},
        {0.1, 0, 0.1, {0.046, 0.046, 0.05}},
        {0.1, -0.08, 0.605, {0.046, 0.023, 0.05}},
        {0.1, 0, 0.606, {0.023, 0.023, 0.02}},
        {0.1, 0.06, 0.605, {0.023, 0.046, 0.02}},
    };
    return sumOf(shapes, size, progress);
}

Array bead(std::int64_t size, const Progress& progress) {
    constexpr double radius = 1.0 / 16;
    return sumOf({{1, 0.5, 0.25, {radius, radius, radius}}}, size, progress);
}

} // namespace raysum::phantom
