#pragma once

#include "core/image/Volume.h"

namespace raysum {

/// Statistics of the real values, with NaN and infinite voxels left out.
struct VolumeStatistics {
    std::optional<Interval> range; ///< None when no voxel is finite.
    double sum = 0;
    std::int64_t nanCount = 0;

    /// Takes in another part of the same volume.
    void merge(const VolumeStatistics& part);
};

VolumeStatistics volumeStatistics(const Volume& volume);

} // namespace raysum
