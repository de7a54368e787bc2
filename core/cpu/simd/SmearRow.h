#pragma once

#include "core/reconstruction/BinMap.h"

namespace raysum {

/// A piece of a slice that stays in the first cache while all angles are added to it.
struct Patch {
    static constexpr std::int64_t width = 64;
    static constexpr std::int64_t height = 32;

    IndexRange u;
    IndexRange v;
    alignas(64) std::array<float, width * height> sums{};
};

/// Adds one row of a sinogram to a patch. One 0 must stand before `bins` in memory, and two after it.
void smearRow(std::span<const float> bins, const BinMap& map, Patch& patch);

} // namespace raysum
