#pragma once

#include "core/reconstruction/PixelToDetector.h"

namespace raysum {

/// A tile of a slice, which stays in the L1 cache while all angles are added to it.
struct PixelTile {
    static constexpr std::int64_t width = 64;
    static constexpr std::int64_t height = 32;

    IndexRange u;
    IndexRange v;
    alignas(64) std::array<float, width * height> sums{};
};

/// Adds one row of a sinogram to a tile. One 0 must stand before `row` in memory, and two after it.
void backProjectRow(std::span<const float> row, const PixelToDetector& map, PixelTile& tile);

} // namespace raysum
