#pragma once

#include "core/image/Array.h"

#include <functional>

namespace raysum {

/// Told, while a volume is being read, that the first `sliceCount` slices of its voxels are final. May be empty.
using SliceReadyCallback = std::function<void(const Array& voxels, std::int64_t sliceCount)>;

} // namespace raysum
