#pragma once

// The hardware's limits, which the benchmark compares with. Each returns a function to be timed, which does nothing
// else.

#include "core/compute/Image.h"

#include <functional>

namespace raysum {

/// Reads every voxel of a volume on the device once.
std::function<void()> deviceReadProbe(const ImagePtr& voxels);

/// Sends that much from pinned memory.
std::function<void()> pinnedUploadProbe(std::size_t byteCount);

} // namespace raysum
