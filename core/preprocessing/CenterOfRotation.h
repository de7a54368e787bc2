#pragma once

#include "core/image/Array.h"

namespace raysum {

/// How many columns the axis lies from the middle one, in a parallel-beam sinogram [angle, column] of sums.
/// Throws Error where the sinogram cannot tell.
double findCenterOffset(const Array& sinogram, std::span<const double> anglesDeg);

} // namespace raysum
