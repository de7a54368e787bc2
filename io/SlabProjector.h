#pragma once

#include "core/work/Engine.h"
#include "io/VolumeSource.h"

namespace raysum {

/// A source's volume with its size and type, but no voxels.
Volume outlineOf(VolumeSource& source);

/// Projects a source that does not fit in memory: it reads at most `mostBytes` at a time, and gives each such part to a
/// projector of `backend`. `source` must outlive it.
std::unique_ptr<Projector> makeSlabProjector(VolumeSource& source, std::int64_t mostBytes, BackendChoice backend,
                                             Engine::Warn warn);

} // namespace raysum
