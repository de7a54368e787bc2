#pragma once

#include "core/compute/Progress.h"
#include "core/image/Array.h"

namespace raysum::phantom {

/// The side of the cube that holds the head.
inline constexpr double headFieldMm = 256;

/// A CT angiogram of a head and neck in int16 Hounsfield units. The middle slice passes through the eyes.
Array head(std::int64_t size, const Progress& progress);

} // namespace raysum::phantom
