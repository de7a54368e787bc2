#pragma once

#include "core/reconstruction/PixelToDetector.h"

#include <array>

namespace raysum {

/// Voxels [v, u, slice], which stay in the cache while all views are added to them.
struct VoxelTile {
    static constexpr std::int64_t side = 16;
    static constexpr std::int64_t depth = 32;

    IndexRange u;
    IndexRange v;
    IndexRange slices;
    alignas(64) std::array<float, side * side * depth> sums{};
};

/// One view as [column, row], so that a vector holds neighbouring slices. Zeros stand for a column on either side,
/// and for one row of a cone before the first and two after the last.
struct TransposedView {
    const float* values = nullptr; ///< The first of `rows` in column 0.
    std::int64_t columnStride = 0; ///< With room for a tile's depth after the last row.
    IndexRange rows;
};

/// `line` has room for a column stride and a tile's depth.
void backProjectView(const TransposedView& view, const ScanGeometry& geometry, const PixelToDetector& map,
                     VoxelTile& tile, float* line);

} // namespace raysum
