#pragma once

#include "core/geometry/rays/RayLimits.h"

namespace raysum {

/// From a volume's axes to a ray's: x along its steps, y across, and z up, which is the volume's z if it can be.
template <typename T>
RAYSUM_HOST_DEVICE PerAxis<T> inRayFrame(const PerAxis<T>& ofVolume, Axis stepAxis) {
    if (stepAxis == Axis::Z) {
        return {ofVolume.z, ofVolume.x, ofVolume.y};
    }
    return stepAxis == Axis::X ? ofVolume : PerAxis<T>{ofVolume.y, ofVolume.x, ofVolume.z};
}

/// A beam's frame has x along u, y along v, and z along its rotation axis.
template <typename T>
constexpr PerAxis<T> inBeamFrame(const PerAxis<T>& stored, Axis rotationAxis) {
    const auto [u, v] = planeAxes(rotationAxis);
    return {stored[u], stored[v], stored[rotationAxis]};
}

inline constexpr Interval unbounded{-HUGE_VAL, HUGE_VAL};

/// A quantity that changes linearly along a ray.
struct LinearRamp {
    double start = 0;
    double perStep = 0;

    [[nodiscard]] RAYSUM_HOST_DEVICE double at(std::int64_t step) const {
        return start + static_cast<double>(step) * perStep;
    }

    /// The part of `steps` in which it lies within `bounds`.
    [[nodiscard]] RAYSUM_HOST_DEVICE Interval clip(Interval steps, Interval bounds) const {
        if (perStep == 0) {
            return start >= bounds.low && start <= bounds.high ? steps : Interval{1, 0};
        }
        const double stepsPerUnit = 1 / perStep;
        const double enters = ((perStep > 0 ? bounds.low : bounds.high) - start) * stepsPerUnit;
        const double leaves = ((perStep > 0 ? bounds.high : bounds.low) - start) * stepsPerUnit;
        return {enters > steps.low ? enters : steps.low, leaves < steps.high ? leaves : steps.high};
    }
};

/// One ray, sampled by Joseph's method: once in each plane of voxels across the axis along which it moves fastest.
struct RayPath {
    Axis stepAxis = Axis::Y;
    LinearRamp across; ///< In voxel indices, as is `up`.
    LinearRamp up;
    LinearRamp depthMm;
    /// The fractional steps between which samples count in full: see slabForSamples().
    Interval inSlab{-HUGE_VAL, HUGE_VAL};
    IndexRange steps;  ///< Those of them that lie in the volume. Empty for a ray that misses.
    double weight = 0; ///< Turns the reduced samples into the mode's value.

    /// Sets `inSlab`. Without a call the slab has no ends.
    RAYSUM_HOST_DEVICE void limitDepth(Interval slabMm, bool isAdditive) {
        inSlab = depthMm.clip({-HUGE_VAL, HUGE_VAL}, slabForSamples(slabMm, depthMm.perStep, isAdditive));
    }

    /// Sets `steps`.
    RAYSUM_HOST_DEVICE void limitToVolume(const Vec3& volumeSize, bool isAdditive) {
        // In a sum voxels fade to 0 over a whole voxel outside. Other modes reach half a voxel out.
        const double before = isAdditive ? -1 : -0.5 - boundaryTolerance;
        const double after = isAdditive ? 0 : -0.5 + boundaryTolerance;
        const Vec3 size = inRayFrame(volumeSize, stepAxis);
        const Interval planes{inSlab.low > 0 ? inSlab.low : 0, inSlab.high < size.x - 1 ? inSlab.high : size.x - 1};
        steps = wholeStepsIn(up.clip(across.clip(planes, {before, size.y + after}), {before, size.z + after}));
    }
};

/// One of parallel rays through a slice, with its slab but without its steps and weight, in the beam's frame.
RAYSUM_HOST_DEVICE inline RayPath pathInSlice(const ParallelRays& rays, const RayLimits& limits, double column,
                                              double slice) {
    return {.stepAxis = rays.stepsThroughRows ? Axis::Y : Axis::X,
            .across = {rays.across(column, 0), rays.perStep},
            .up = {slice, 0},
            .inSlab = limits.depth.steps(column)};
}

/// Factors so near 1 that they only decide a tie between axes, which rounding would otherwise do. It goes to the second
/// of `order`, and then to the first.
constexpr Vec3 tieBreakers(const PerAxis<Axis>& order) {
    Vec3 factors{1, 1, 1};
    factors[order.y] += 2e-12;
    factors[order.x] += 1e-12;
    return factors;
}

/// The axis whose planes of voxels a direction crosses fastest.
RAYSUM_HOST_DEVICE inline Axis fastestAxis(const Vec3& inVoxels, const Vec3& tieBreakers) {
    const double x = std::abs(inVoxels.x) * tieBreakers.x;
    const double y = std::abs(inVoxels.y) * tieBreakers.y;
    const double z = std::abs(inVoxels.z) * tieBreakers.z;
    return z > x && z > y ? Axis::Z : (y >= x ? Axis::Y : Axis::X);
}

} // namespace raysum
