#pragma once

#include "core/projection/Rays.h"
#include "gpu/kernels/SlopeImages.h"

namespace raysum::gpu {

/// Many angles through the first `sliceCount` slices of `images`.
struct SinogramJob {
    SlopeImages images;
    std::int64_t sliceCount = 0;
    const ParallelRays* rays = nullptr; ///< On the device, one for each angle.
    std::int64_t angleCount = 0;
    std::int64_t binCount = 0;
    float* result = nullptr; ///< [slice, angle, bin]
    std::int64_t resultSliceStride = 0;
    Mode mode = Mode::Sum;
};

void launchSinogram(const SinogramJob& job, cudaStream_t stream);

} // namespace raysum::gpu
