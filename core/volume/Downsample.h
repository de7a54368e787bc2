#pragma once

#include "core/volume/Volume.h"
#include "core/work/Progress.h"

namespace raysum {

/// The means of the real values in blocks of `block` voxels, as Float32. Partial blocks are kept, the spacing follows,
/// and a block with no finite voxel gives NaN.
Volume downsample(const Volume& volume, const Size3& block, const Progress& progress);

} // namespace raysum
