#pragma once

#include "core/cpu/simd/ParallelBeamTile.h"
#include "core/geometry/rays/FixedPointRay.h"

#include <span>

namespace raysum {

/// A box of a volume as transformed floats, [step, up, across], with 0 or missing values outside the volume.
struct PatchTile {
    static constexpr int stepCount = 16;

    const float* cells = nullptr;
    int firstStep = 0;
    int firstAcross = 0;
    int firstUp = 0;
    int lineStride = 0;
    std::int64_t planeStride = 0;
};

/// Rays as SIMD lanes take them. Those that step along another axis have no steps.
struct PatchLanes {
    std::span<const FixedPointRay> rays; ///< In whole groups.
    std::vector<std::int32_t> firstSteps;
    std::vector<std::int32_t> endSteps;

    void assign(std::span<const FixedPointRay> all, Axis stepAxis);
};

/// Adds the samples that the rays take in a tile to their totals.
void reducePatchTile(const PatchTile& tile, const PatchLanes& lanes, bool upFirst, const RayTotals& totals);

} // namespace raysum
