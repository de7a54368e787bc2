#pragma once

#include "core/reconstruction/ScanGeometry.h"

namespace raysum {

/// What each ray counts for, so that one that was measured twice counts once. Angles are in radians.
struct RayWeights {
    std::vector<float> ofViews;
    std::vector<std::int32_t> tableRows; ///< For each view, its row of `table`.
    std::vector<float> table;            ///< [row, column]
};

/// A scan of more than half a turn whose axis is off the detector's centre measures only the rays near the axis twice.
bool isOffsetScan(const ScanGeometry& geometry);

/// For the columns `wanted`, which may reach beyond the detector. An offset scan gets Wang's weights (Medical Physics
/// 29, 2002), and a fan or a cone short of a full turn Parker's (Medical Physics 9, 1982).
RayWeights rayWeights(const ScanGeometry& geometry, IndexRange wanted);

} // namespace raysum
