#pragma once

#include "core/compute/ComputeContext.h"
#include "io/VolumeLoader.h"

namespace raysum {

/// A source's volume with its size and type, but no voxels.
Volume outlineOf(VolumeLoader& source);

/// Projects a source that does not fit in memory: it reads at most `mostBytes` at a time, and gives each such part to a
/// projector of `backend`. `source` must outlive it.
std::unique_ptr<Projector> makeSlabProjector(VolumeLoader& source, std::int64_t mostBytes, BackendChoice backend,
                                             ComputeContext::Warn warn);

} // namespace raysum
