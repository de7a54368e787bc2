#pragma once

#include "core/projection/ValueRule.h"

namespace raysum {

/// A box of a volume, and the layout of its copy, in which one axis has a stride of 1.
struct VoxelBox {
    PerAxis<IndexRange> range;
    Size3 copyStrides;
};

/// Copies the values that are reduced (see ValueMap) as floats.
void copyVoxels(const Volume& volume, const ValueRule& rule, const VoxelBox& box, float* copy);

} // namespace raysum
