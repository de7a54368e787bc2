#pragma once

#include "core/cpu/simd/AxisRays.h"

namespace raysum {

/// Writes the median of each ray's finite values to `medians`.
void selectAxisMedians(const Volume& volume, const AxisRays& rays, std::span<double> medians);

} // namespace raysum
