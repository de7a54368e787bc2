#pragma once

#include "core/volume/Volume.h"

namespace raysum {

/// Neighbouring rays along a storage axis. Distances count voxels in memory, and one of the two strides is 1.
struct AxisRays {
    std::int64_t firstVoxel = 0;
    std::int64_t rayCount = 0;
    std::int64_t rayStride = 1;
    std::int64_t stepCount = 0;
    std::int64_t stepStride = 1;
};

/// Writes the sum along each ray to `sums`, which is of Int64 or Float64, from `firstSum` on.
void sumAxisRays(const Volume& volume, std::optional<double> background, const AxisRays& rays, Array& sums,
                 std::int64_t firstSum);

} // namespace raysum
