#pragma once

#include "core/projection/Reducers.h"
#include "core/projection/ValueTransform.h"

namespace raysum {

/// What adds nothing to a reducer.
template <Reducer R>
inline constexpr float noSample = R::skipsMissing ? missingValue<float> : 0;

/// The sample that lies `fraction` of the way from one value to the next.
template <Reducer R>
RAYSUM_HOST_DEVICE float interpolate(float before, float after, float fraction) {
    const float mixed = before + fraction * (after - before);
    if constexpr (R::skipsMissing) {
        const float share = isMissing(before) ? fraction : 1 - fraction;
        const float alone = isMissing(before) ? after : before;
        return isMissing(mixed) && share >= leastShare ? alone : mixed;
    } else {
        return mixed;
    }
}

/// Where a ray crosses a line of voxels.
struct Crossing {
    unsigned index = 0; ///< The voxel at or before it. A negative one wraps round, so one comparison checks both ends.
    float fraction = 0; ///< The share of the voxel after it.
};

/// Voxels as a ray meets them: x counts its steps, y runs across and z up.
template <typename Voxel>
struct RayVoxels {
    const Voxel* first = nullptr;
    Size3 size;
    Size3 strides;
    SampleTransform<Voxel> transform;

    /// Bilinear, with no sample outside.
    template <Reducer R>
    [[nodiscard]] RAYSUM_HOST_DEVICE float sample(std::int64_t step, Crossing across, Crossing up) const {
        const auto value = [&](unsigned y, unsigned z) {
            return y < size.y && z < size.z
                       ? static_cast<float>(transform(first[step * strides.x + y * strides.y + z * strides.z]))
                       : noSample<R>;
        };
        const auto line = [&](unsigned z) {
            return interpolate<R>(value(across.index, z), value(across.index + 1, z), across.fraction);
        };
        const float lower = line(up.index);
        return up.fraction == 0 ? lower : interpolate<R>(lower, line(up.index + 1), up.fraction);
    }
};

} // namespace raysum
