#pragma once

#include "core/cpu/simd/TileRays.h"
#include "core/projection/rays/BeamRays.h"

namespace raysum {

/// Rows are traced as a group where they lie at most this many slices apart. Rounding must not reach widestRayGap.
inline constexpr double widestRowGap = widestRayGap - 0.01;

/// The rays of one bin of a fan or a cone. They form a sheet, which meets each plane of voxels in a line along the
/// axis. Each array has an entry for every row, and is padded to whole groups.
struct SheetRays {
    Linear across;
    Linear firstUp; ///< The first row's slice.
    Linear rowGap;
    std::int64_t rowCount = 0;
    const std::int32_t* firstSteps = nullptr; ///< A row without samples has the largest first step, and the end 0.
    const std::int32_t* endSteps = nullptr;
    std::variant<Sum<double>*, Mean<double>*, Max<double>*, Spread*> totals;
};

/// A tile whose lines run along the beam's axis, and whose slices therefore lie across the sheets.
struct SheetTile {
    const Tile* tile = nullptr;
    IndexRange slices;
    const float* blankLine = nullptr; ///< Stands in for the lines outside the volume.
};

/// Adds the samples that the rays take in a tile to their totals.
void reduceSheetRays(const SheetTile& source, const SheetRays& sheet);

} // namespace raysum
