#pragma once

#include "core/cpu/simd/Tile.h"
#include "core/projection/Rays.h"

namespace raysum {

/// Rays are traced in groups of up to this many, so the last group may run past the bins that were asked for.
inline constexpr std::int64_t widestRayGroup = 16;

/// Neighbouring rays are traced as a group where they lie at most this many voxels apart.
inline constexpr std::int64_t widestRayGap = 2;

/// How far a tile has to reach beyond the rays that are traced through it.
inline constexpr std::int64_t tileMargin = widestRayGroup * widestRayGap + 1;

/// Adds the samples that the rays of `bins` take in one slice of `tile` to `sums`,
/// which starts at the first of these bins and has room for a group more.
void sumTileRays(const Tile& tile, std::int64_t slice, const ParallelRays& rays, IndexRange bins, double* sums);

} // namespace raysum
