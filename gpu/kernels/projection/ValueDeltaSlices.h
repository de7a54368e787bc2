#pragma once

#include "core/projection/ValueTransformSpec.h"
#include "gpu/kernels/DeviceVolumeView.h"

#include <cuda_runtime_api.h>

namespace raysum::gpu {

/// Slices made ready for many angles. Each voxel is a pair (value, next value - value), so that a sample is one load
/// and one multiply-add. A slice is held twice, by rows and then by columns, and each line has a margin of zeros.
/// Where missing values are kept, the pair is (value, next value) and the margin is missing.
struct ValueDeltaSlices {
    static constexpr int marginBefore = 2;
    static constexpr int margins = marginBefore + 1;

    float2* pairs = nullptr;
    std::int64_t nu = 0;
    std::int64_t nv = 0;

    [[nodiscard]] constexpr std::int64_t pairsPerSlice() const {
        return nv * lineStride(true) + nu * lineStride(false);
    }

    [[nodiscard]] constexpr std::int64_t lineStride(bool byRows) const { return (byRows ? nu : nv) + margins; }

    /// The start of a row or column, at its margin.
    [[nodiscard]] constexpr float2* line(std::int64_t slice, bool byRows, std::int64_t index) const {
        return pairs + slice * pairsPerSlice() + (byRows ? 0 : nv * lineStride(true)) + index * lineStride(byRows);
    }
};

/// Fills `images` from the transformed values of `slices`.
void launchValueDeltaSlices(const SliceStack& slices, const ValueTransformSpec& transform,
                            const ValueDeltaSlices& images, cudaStream_t stream);

} // namespace raysum::gpu
