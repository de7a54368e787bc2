#pragma once

#include "core/cpu/simd/RayTotals.h"
#include "core/cpu/simd/Tile.h"
#include "core/geometry/rays/Rays.h"
#include "core/projection/Reducers.h"

namespace raysum {

/// Rays are traced in groups of up to this many, so the last group may run past the columns that were asked for.
inline constexpr std::int64_t widestRayGroup = 16;

/// Neighbouring rays are traced as a group where they lie at most this many voxels apart.
inline constexpr std::int64_t widestRayGap = 2;

static_assert(Tile::margin >= widestRayGroup * widestRayGap);

/// Neighbouring rays of one angle. Each array starts at the first of `columns`, and has room for a group more.
struct ParallelBeamTile {
    ParallelRays rays;
    IndexRange columns;
    const std::int64_t* firstSteps = nullptr; ///< Null where all samples count, which only a sum allows.
    const std::int64_t* endSteps = nullptr;
    RayTotals totals;
};

/// Adds the samples that the rays take in one slice of `tile` to their totals.
void reduceParallelBeamTile(const Tile& tile, std::int64_t slice, const ParallelBeamTile& group);

} // namespace raysum
