#pragma once

#include "core/projection/ProjectionRequest.h"

namespace raysum {

/// Neighbouring rays along a storage axis. Distances count voxels in memory, and one of the two strides is 1.
struct AxisRays {
    std::int64_t firstVoxel = 0;
    std::int64_t rayCount = 0;
    std::int64_t rayStride = 1;
    std::int64_t stepCount = 0;
    std::int64_t stepStride = 1;
};

/// Writes the reduced values of each ray, times `weight`, to `result` from `first` on. That is of Float64, or of Int64
/// for an exact sum. Not for the median.
void reduceAxisRays(const Volume& volume, const Reduction& reduction, const AxisRays& rays, double weight,
                    Array& result, std::int64_t first);

} // namespace raysum
