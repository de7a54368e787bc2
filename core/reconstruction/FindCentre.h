#pragma once

#include "core/volume/Array.h"

namespace raysum {

/// How many bins the axis lies from the middle one, in a parallel-beam sinogram [angle, bin] of sums.
/// Throws Error where the sinogram cannot tell.
double findCentreBins(const Array& sinogram, std::span<const double> anglesDeg);

} // namespace raysum
