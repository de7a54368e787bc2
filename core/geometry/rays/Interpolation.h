#pragma once

#include "core/geometry/rays/RayPath.h"
#include "core/projection/Reducers.h"
#include "core/projection/ValueTransform.h"

namespace raysum {

/// What adds nothing to a reducer.
template <typename R>
inline constexpr float noSample = R::skipsMissing ? missingValue<float> : 0;

/// The sample that lies `fraction` of the way from one value to the next.
template <typename R>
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

/// The four voxels around a sample. Before and after are along RayPath::across.
struct Corners {
    float lowerBefore = 0;
    float lowerAfter = 0;
    float upperBefore = 0;
    float upperAfter = 0;
};

template <Reducer R>
RAYSUM_HOST_DEVICE float bilinearWithMissing(Corners corners, float across, float up, bool upFirst) {
    const float first = upFirst ? up : across;
    return interpolate<R>(
        interpolate<R>(corners.lowerBefore, upFirst ? corners.upperBefore : corners.lowerAfter, first),
        interpolate<R>(upFirst ? corners.lowerAfter : corners.upperBefore, corners.upperAfter, first),
        upFirst ? across : up);
}

/// Missing only if a corner is.
RAYSUM_HOST_DEVICE inline float plainBilinear(const Corners& corners, float across, float up) {
    using Plain = Sum<double>;
    return interpolate<Plain>(interpolate<Plain>(corners.lowerBefore, corners.lowerAfter, across),
                              interpolate<Plain>(corners.upperBefore, corners.upperAfter, across), up);
}

/// `upFirst` matters only next to a missing value.
template <Reducer R>
RAYSUM_HOST_DEVICE float bilinear(const Corners& corners, float across, float up, bool upFirst) {
    const float mixed = plainBilinear(corners, across, up);
    return R::skipsMissing && isMissing(mixed) ? bilinearWithMissing<R>(corners, across, up, upFirst) : mixed;
}

/// Where a ray crosses a line of voxels.
struct Crossing {
    unsigned index = 0; ///< The voxel at or before it. A negative one wraps round, so one comparison checks both ends.
    float fraction = 0; ///< The share of the voxel after it.
};

RAYSUM_HOST_DEVICE inline Crossing crossingAt(double position) {
    constexpr std::int64_t lead = 2; // Makes every position that counts positive, so that the cast rounds down.
    const std::int64_t index = static_cast<std::int64_t>(position + lead) - lead;
    return {static_cast<unsigned>(index), static_cast<float>(position - static_cast<double>(index))};
}

/// Voxels as a ray meets them: x counts its steps, y runs across and z up.
template <typename Voxel>
struct RayVoxels {
    const Voxel* first = nullptr;
    Size3 size;
    Size3 strides;
    SampleTransform<Voxel> transform;

    /// From the volume's frame to that of rays.
    [[nodiscard]] RAYSUM_HOST_DEVICE RayVoxels along(Axis stepAxis) const {
        return {first, inRayFrame(size, stepAxis), inRayFrame(strides, stepAxis), transform};
    }

    /// Those outside the volume are 0 or missing, as the transform says.
    [[nodiscard]] RAYSUM_HOST_DEVICE Corners corners(std::int64_t step, Crossing across, Crossing up) const {
        const auto value = [&](unsigned y, unsigned z) {
            return static_cast<float>(y < size.y && z < size.z
                                          ? transform(first[step * strides.x + y * strides.y + z * strides.z])
                                          : transform.missing);
        };
        Corners found{value(across.index, up.index), value(across.index + 1, up.index)};
        // A fan's rays would read the next slice in vain.
        found.upperBefore = up.fraction == 0 ? found.lowerBefore : value(across.index, up.index + 1);
        found.upperAfter = up.fraction == 0 ? found.lowerAfter : value(across.index + 1, up.index + 1);
        return found;
    }
};

/// The samples, among `steps`, whose step lies partly in a sum's slab, each for that share. `voxels` has the size and
/// the corners() of a RayVoxels.
template <typename Voxels>
RAYSUM_HOST_DEVICE float sumOfSlabEnds(const Voxels& voxels, const RayPath& path, IndexRange steps) {
    const auto shareOfSample = [&](double step) {
        const double share =
            (step < path.inSlab.high ? step : path.inSlab.high) + 1 - (step > path.inSlab.low ? step : path.inSlab.low);
        const double across = path.across.start + step * path.across.perStep;
        const double up = path.up.start + step * path.up.perStep;
        const bool counts = step >= static_cast<double>(steps.begin) && step < static_cast<double>(steps.end) &&
                            share > 0 && across > -1 && across < static_cast<double>(voxels.size.y) && up > -1 &&
                            up < static_cast<double>(voxels.size.z);
        if (!counts) {
            return 0.0F;
        }
        const Corners corners = voxels.corners(static_cast<std::int64_t>(step), crossingAt(across), crossingAt(up));
        return static_cast<float>(share) * plainBilinear(corners, crossingAt(across).fraction, crossingAt(up).fraction);
    };
    const double before = std::ceil(path.inSlab.low) - 1;
    const double after = std::floor(path.inSlab.high) + 1;
    return shareOfSample(before) + (after > before ? shareOfSample(after) : 0);
}

} // namespace raysum
