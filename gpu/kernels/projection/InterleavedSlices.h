#pragma once

#include "core/projection/ValueTransformSpec.h"
#include "gpu/kernels/DeviceVolumeView.h"

#include <cuda_runtime_api.h>

namespace raysum::gpu {

/// Slices made ready for a sinogram stack, as floats [group, v, u, slice]. The slices of a group lie side by side, so
/// one ray's weights serve them all, and at full depth each voxel position is one cache line. Zeros surround each
/// slice.
struct InterleavedSlices {
    static constexpr int marginBefore = 1;
    static constexpr int margins = marginBefore + 2;
    static constexpr int leastDepth = vectorLoadBytes / sizeof(float);
    static constexpr int fullDepth = 32;

    float* values = nullptr;
    std::int64_t nu = 0;
    std::int64_t nv = 0;
    int depth = fullDepth; ///< Slices in a group: a power of two.

    [[nodiscard]] constexpr std::int64_t valuesPerSlice() const { return (nu + margins) * (nv + margins); }
    [[nodiscard]] constexpr std::int64_t rowStride() const { return (nu + margins) * depth; }

    /// The corner of a group's margin.
    [[nodiscard]] constexpr float* group(std::int64_t index) const { return values + index * depth * valuesPerSlice(); }
};

/// Fills `interleaved` from the transformed values of `slices`, and the rest of the last group with zeros.
void launchInterleavedSlices(const SliceStack& slices, const ValueTransformSpec& transform,
                             const InterleavedSlices& interleaved, cudaStream_t stream);

} // namespace raysum::gpu
