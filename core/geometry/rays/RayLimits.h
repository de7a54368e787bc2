#pragma once

#include "core/geometry/rays/Rays.h"

#include <cmath>

namespace raysum {

/// A sample this close to the end of a range lies in it, so that rounding does not decide a tie. In voxels.
inline constexpr double boundaryTolerance = 1e-9;

/// The whole steps within `kept`, which starts at 0 or later.
RAYSUM_HOST_DEVICE inline IndexRange wholeStepsIn(Interval kept) {
    return kept.low <= kept.high
               ? IndexRange{static_cast<std::int64_t>(std::ceil(kept.low)), static_cast<std::int64_t>(kept.high) + 1}
               : IndexRange{};
}

/// The depths at which a sample counts in full. A sum counts a sample for the share of its step that lies in the slab,
/// so that a thin one shows no stripes: for a slab thinner than a step, the result's ends are in reverse order.
RAYSUM_HOST_DEVICE inline Interval slabForSamples(Interval slabMm, double mmPerStep, bool isAdditive) {
    const double insetMm = (isAdditive ? 0.5 : -boundaryTolerance) * std::abs(mmPerStep);
    return {slabMm.low + insetMm, slabMm.high - insetMm};
}

/// Where a quantity that is linear in column and step, such as the depth, lies within `bounds`.
struct DepthRange {
    double origin = 0;
    double perColumn = 0;
    double stepsPerUnit = 1;
    Interval bounds{-HUGE_VAL, HUGE_VAL};

    /// The fractional steps between which a ray lies within the bounds.
    [[nodiscard]] RAYSUM_HOST_DEVICE Interval steps(double column) const {
        // Fused by hand, and nothing else here can be: every compiler and processor then rounds alike.
        const double start = std::fma(column, perColumn, origin);
        const double toLow = (bounds.low - start) * stepsPerUnit;
        const double toHigh = (bounds.high - start) * stepsPerUnit;
        return stepsPerUnit > 0 ? Interval{toLow, toHigh} : Interval{toHigh, toLow};
    }
};

/// Decides which samples of a ray count. Both back ends ask it, and so they agree on every ray.
struct RayLimits {
    DepthRange inside;
    DepthRange depth;
    double stepCount = 0;

    /// In a sum voxels fade to 0 over a whole voxel outside. Other modes reach half a voxel out.
    RAYSUM_HOST_DEVICE RayLimits(const ParallelRays& rays, bool outsideIsMissing)
        : stepCount(static_cast<double>(rays.stepCount)) {
        const double reach = outsideIsMissing ? 0.5 + boundaryTolerance : 1;
        constexpr double never = 1e100; // A ray that runs along the lines' edge does not cross it.
        inside = {.origin = rays.origin,
                  .perColumn = rays.perColumn,
                  .stepsPerUnit = std::abs(rays.perStep) > 1 / never ? 1 / rays.perStep : never,
                  .bounds = {-reach, static_cast<double>(rays.acrossCount - 1) + reach}};
    }

    /// The steps whose samples count in full. Empty for a ray that misses.
    [[nodiscard]] RAYSUM_HOST_DEVICE IndexRange steps(double column) const {
        return wholeSteps(inside.steps(column), depth.steps(column));
    }

    /// Includes the steps of all rays from one column to another.
    [[nodiscard]] RAYSUM_HOST_DEVICE IndexRange steps(double firstColumn, double lastColumn) const {
        return wholeSteps(hull(inside.steps(firstColumn), inside.steps(lastColumn)),
                          hull(depth.steps(firstColumn), depth.steps(lastColumn)));
    }

private:
    RAYSUM_HOST_DEVICE static Interval hull(Interval a, Interval b) {
        return {a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
    }

    RAYSUM_HOST_DEVICE static Interval overlap(Interval a, Interval b) {
        return {a.low > b.low ? a.low : b.low, a.high < b.high ? a.high : b.high};
    }

    [[nodiscard]] RAYSUM_HOST_DEVICE IndexRange wholeSteps(Interval a, Interval b) const {
        return wholeStepsIn(overlap({0, stepCount - 1}, overlap(b, a)));
    }
};

/// The limits of `rays`, which are those of `request` at an angle through `plane`.
RayLimits rayLimits(const SliceGrid& plane, const ParallelRays& rays, const RayProjectionRequest& request,
                    double angleDeg);

} // namespace raysum
