#pragma once

#include "core/compute/Backend.h"

namespace raysum {

/// A function that reads every voxel once and does nothing else: the rate that the benchmark compares with.
std::function<void()> readProbe(Backend& backend, const UploadedVolume& volume);

} // namespace raysum
