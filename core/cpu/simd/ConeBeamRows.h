#pragma once

#include "core/cpu/simd/ParallelBeamTile.h"
#include "core/cpu/simd/RayTotals.h"
#include "core/geometry/rays/BeamRays.h"

namespace raysum {

/// Rows are traced as a group where they lie at most this many slices apart. Rounding must not reach widestRayGap.
inline constexpr double widestRowGap = widestRayGap - 0.01;

/// The rays of one detector column of a fan or a cone. They lie in a plane, which meets each plane of voxels in a line
/// along the axis. Each array has an entry for every row, and is padded to whole groups.
struct ConeBeamRows {
    LinearRamp across;
    LinearRamp firstUp; ///< The first row's slice.
    LinearRamp rowGap;
    std::int64_t rowCount = 0;
    const std::int32_t* firstSteps = nullptr; ///< A row without samples has the largest first step, and the end 0.
    const std::int32_t* endSteps = nullptr;
    RayTotals totals;
};

/// A tile whose lines run along the beam's axis, and whose slices therefore lie across the columns.
struct ConeBeamTile {
    const Tile* tile = nullptr;
    IndexRange slices;
    const float* blankLine = nullptr; ///< Stands in for the lines outside the volume.
};

/// Adds the samples that the rays take in a tile to their totals.
void reduceConeBeamRows(const ConeBeamTile& source, const ConeBeamRows& rays);

} // namespace raysum
