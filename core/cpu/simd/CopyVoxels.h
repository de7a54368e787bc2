#pragma once

#include "core/volume/Volume.h"

namespace raysum {

/// A box of a volume, and the layout of its copy, in which one axis has a stride of 1.
struct VoxelBox {
    PerAxis<IndexRange> range;
    Size3 copyStrides;
};

/// Copies the values that are summed (see ValueMap) as floats.
void copyVoxels(const Volume& volume, std::optional<double> background, const VoxelBox& box, float* copy);

} // namespace raysum
