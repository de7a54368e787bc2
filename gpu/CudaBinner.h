#pragma once

#include "core/binning/Binner.h"
#include "gpu/runtime/BufferPool.h"

namespace raysum::gpu {

/// Gets a result's voxels and their unpadded copy on the device, and returns the voxels to hand on.
using KeepResult = std::function<Array(const Array& voxels, const std::byte* onDevice)>;

/// Uploads the job's input. It and the result must fit in the device's memory.
std::unique_ptr<Binner> makeBinner(const BinningJob& job, const Pools& pools, KeepResult keep,
                                   const Progress& progress);

} // namespace raysum::gpu
