#pragma once

#include "core/projection/ValueTransformSpec.h"

namespace raysum {

/// A box of a volume, and the layout of its copy, in which one axis has a stride of 1.
struct VoxelBox {
    PerAxis<IndexRange> range;
    Size3 copyStrides;
};

/// Copies the values that are reduced (see ValueTransform) as floats.
void copyVoxels(const Volume& volume, const ValueTransformSpec& spec, const VoxelBox& box, float* copy);

} // namespace raysum
