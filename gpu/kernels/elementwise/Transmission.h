#pragma once

#include "core/image/ScalarType.h"

#include <cuda_runtime_api.h>

namespace raysum::gpu {

/// Turns an X-ray's integrals, of Float32 or Float64, into transmissions, in place.
void launchTransmission(void* values, ScalarType type, std::int64_t count, double muPerMm, cudaStream_t stream);

} // namespace raysum::gpu
