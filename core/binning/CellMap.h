#pragma once

// The cell that a value falls in. Both back ends compile this, and must round every step alike.

#include "core/HostDevice.h"
#include "core/image/Box.h"
#include "core/image/Vec3.h"

#include <cmath>

namespace raysum {

/// A product that is rounded before anything is added to it. On the host, -ffp-contract=off sees to that.
RAYSUM_HOST_DEVICE inline double unfused(double a, double b) {
#ifdef __CUDA_ARCH__
    return __dmul_rn(a, b);
#else
    return a * b;
#endif
}

/// One row of an affine map.
struct AffineRow {
    Vec3 factors;
    double shift = 0;

    [[nodiscard]] RAYSUM_HOST_DEVICE double operator()(const Vec3& at) const {
        return unfused(factors.x, at.x) + unfused(factors.y, at.y) + unfused(factors.z, at.z) + shift;
    }
};

RAYSUM_HOST_DEVICE inline double nearestIndex(double position) {
    return std::floor(position + 0.5);
}

RAYSUM_HOST_DEVICE inline double gridIndex(double position, double origin, double spacing) {
    return nearestIndex((position - origin) / spacing);
}

/// Gives each value an index, keeps those within `box`, and then bins them.
struct CellMap {
    enum class Kind : std::uint8_t { Same, Affine, Points };

    static constexpr std::int64_t outside = -1;

    Kind kind = Kind::Same;
    Box box;
    std::int64_t bin = 1;
    PerAxis<AffineRow> matrix; ///< For Affine.
    Vec3 origin;               ///< For Points, as is the spacing.
    Vec3 spacing{1, 1, 1};

    [[nodiscard]] constexpr Size3 size() const {
        return {ceilDivide(box.x.count(), bin), ceilDivide(box.y.count(), bin), ceilDivide(box.z.count(), bin)};
    }

    /// In floating point, since it may lie far outside, or be NaN. Point i is the voxel (i, 0, 0).
    [[nodiscard]] RAYSUM_HOST_DEVICE Vec3 indexOf(const Size3& voxel, const double* positions) const {
        if (kind == Kind::Points) {
            const double* point = positions + 3 * voxel.x;
            return {gridIndex(point[0], origin.x, spacing.x), gridIndex(point[1], origin.y, spacing.y),
                    gridIndex(point[2], origin.z, spacing.z)};
        }
        const Vec3 at{static_cast<double>(voxel.x), static_cast<double>(voxel.y), static_cast<double>(voxel.z)};
        return kind == Kind::Same
                   ? at
                   : Vec3{nearestIndex(matrix.x(at)), nearestIndex(matrix.y(at)), nearestIndex(matrix.z(at))};
    }

    /// The cell's place in storage order, or `outside`. `cells` is size(), which is too slow to work out each time.
    [[nodiscard]] RAYSUM_HOST_DEVICE std::int64_t cellAt(const Vec3& index, const Size3& cells) const {
        if (!holds(box.x, index.x) || !holds(box.y, index.y) || !holds(box.z, index.z)) {
            return outside;
        }
        return (binned(box.z, index.z) * cells.y + binned(box.y, index.y)) * cells.x + binned(box.x, index.x);
    }

private:
    [[nodiscard]] RAYSUM_HOST_DEVICE static bool holds(const IndexRange& range, double index) {
        return index >= static_cast<double>(range.begin) && index < static_cast<double>(range.end);
    }

    [[nodiscard]] RAYSUM_HOST_DEVICE std::int64_t binned(const IndexRange& range, double index) const {
        const std::int64_t within = static_cast<std::int64_t>(index) - range.begin;
        return bin == 1 ? within : within / bin;
    }
};

} // namespace raysum
