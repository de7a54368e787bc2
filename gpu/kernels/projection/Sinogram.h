#pragma once

#include "core/geometry/rays/Rays.h"
#include "gpu/kernels/projection/InterleavedSlices.h"
#include "gpu/kernels/projection/ValueDeltaSlices.h"

namespace raysum::gpu {

/// Many angles through the first `sliceCount` of some slices that were made ready for them.
struct SinogramJob {
    std::int64_t sliceCount = 0;
    const ParallelRays* rays = nullptr; ///< On the device, one for each angle.
    std::int64_t angleCount = 0;
    std::int64_t columnCount = 0;
    float* result = nullptr; ///< [slice, angle, column]
    std::int64_t resultSliceStride = 0;
    ProjectionMode mode = ProjectionMode::Sum;
};

/// Neighbouring angles share a block. A request that is cut at multiples of this gives the same bits as a whole one.
inline constexpr int anglesPerGroup = 16;

void launchSinogram(const ValueDeltaSlices& images, const SinogramJob& job, cudaStream_t stream);

/// For the additive modes. Faster, given many slices.
void launchSinogramStack(const InterleavedSlices& interleaved, const SinogramJob& job, cudaStream_t stream);

} // namespace raysum::gpu
