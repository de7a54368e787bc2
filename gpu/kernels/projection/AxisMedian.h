#pragma once

#include "gpu/kernels/projection/AxisProjection.h"

namespace raysum::gpu {

/// For the mode Median, whose result is of Float64.
void launchAxisMedian(const AxisJob& job, cudaStream_t stream);

} // namespace raysum::gpu
