#pragma once

#include "core/geometry/rays/FixedPointRay.h"
#include "core/geometry/rays/Interpolation.h"
#include "core/geometry/rays/VectorRays.h"
#include "core/projection/ProjectionPlan.h"

namespace raysum {

/// The sample that a search has found.
struct RayHit {
    float value = 0;
    int step = -1; ///< Negative for none.

    [[nodiscard]] RAYSUM_HOST_DEVICE bool exists() const { return step >= 0; }
};

/// Some steps of a ray, in the order in which they are searched.
struct StepOrder {
    int first = 0;
    int count = 0;
    int direction = 1;

    RAYSUM_HOST_DEVICE StepOrder(IndexRange steps, bool rises)
        : first(static_cast<int>(rises ? steps.begin : steps.end - 1)), count(static_cast<int>(steps.count())),
          direction(rises ? 1 : -1) {}
};

RAYSUM_HOST_DEVICE inline Crossing crossingAt(const FixedPointRamp& ramp, int step) {
    constexpr std::uint32_t one = 1U << FixedPointRamp::shortFractionBits;
    return {static_cast<unsigned>(ramp.indexAt(step)),
            static_cast<float>(ramp.shortAt(step, 0) & (one - 1)) * (1.0F / one)};
}

/// The first of the largest samples. Interpolation between equal voxels is exact, so a plateau's samples are equal.
template <typename Voxel>
RAYSUM_HOST_DEVICE RayHit findMaximum(const RayVoxels<Voxel>& voxels, const FixedPointRay& ray, StepOrder order,
                                      bool upFirst) {
    RayHit hit{Max<float>::none};
    for (int done = 0, step = order.first; done < order.count; ++done, step += order.direction) {
        const Crossing across = crossingAt(ray.across, step);
        const Crossing up = crossingAt(ray.up, step);
        const float sample =
            bilinear<Max<float>>(voxels.corners(step, across, up), across.fraction, up.fraction, upFirst);
        if (sample > hit.value) {
            hit = {sample, step};
        }
    }
    return hit;
}

/// The first sample whose nearest voxel is not 0.
template <typename Voxel>
RAYSUM_HOST_DEVICE RayHit findLabel(const RayVoxels<Voxel>& voxels, const FixedPointRay& ray, StepOrder order) {
    const auto nearest = [](const FixedPointRamp& ramp, int step, std::int64_t count) {
        constexpr std::int64_t halfVoxel = std::int64_t{1} << (FixedPointRamp::fractionBits - 1);
        const std::int64_t index = (ramp.at(step) + halfVoxel) >> FixedPointRamp::fractionBits;
        return index < 0 ? 0 : (index < count ? index : count - 1); // A ray may run along the volume's face.
    };
    for (int done = 0, step = order.first; done < order.count; ++done, step += order.direction) {
        const Voxel label =
            voxels.first[step * voxels.strides.x + nearest(ray.across, step, voxels.size.y) * voxels.strides.y +
                         nearest(ray.up, step, voxels.size.z) * voxels.strides.z];
        if (label != 0 && SampleTransform<Voxel>::isFiniteVoxel(label)) {
            return {static_cast<float>(label), step};
        }
    }
    return {};
}

RAYSUM_HOST_DEVICE inline float depthMmOf(const RayHit& hit, const RayPath& path) {
    return hit.exists() ? static_cast<float>(path.depthMm.at(hit.step)) : missingValue<float>;
}

/// A plan's search along the rays of some views. Its pointers are in the memory of the processor that runs it.
struct VectorSearch {
    RaySearch search = RaySearch::Maximum;
    VectorRays rays;
    const VectorView* views = nullptr;
    std::int64_t columnCount = 0;
    IndexRange rows;
    ResultStrides strides;
    float* result = nullptr;

    /// Only samples within these voxel indices are taken. A sample may be taken twice, so the parts of a volume that is
    /// searched part by part may overlap. The last part completes the result.
    PerAxis<Interval> part{unbounded, unbounded, unbounded};
    bool isFirstPart = true;
    bool isLastPart = true;
    RayHit* hits = nullptr; ///< Laid out as the result is. They go from part to part.

    /// Rays are numbered down bands of rows, so that neighbours read the same voxels whichever way the view is turned.
    [[nodiscard]] RAYSUM_HOST_DEVICE std::int64_t bandHeight() const { return rows.count() < 4 ? rows.count() : 4; }
    [[nodiscard]] RAYSUM_HOST_DEVICE std::int64_t raysPerView() const {
        return (rows.count() + bandHeight() - 1) / bandHeight() * bandHeight() * columnCount;
    }

    /// `voxels` are along the storage axes. Rays that step along x read `forStepsAlongX`, which has the same values.
    template <typename Voxel>
    RAYSUM_HOST_DEVICE void trace(std::int64_t index, const RayVoxels<Voxel>& voxels,
                                  const RayVoxels<Voxel>& forStepsAlongX) const {
        const std::int64_t view = index / raysPerView();
        const std::int64_t inView = index % raysPerView();
        const std::int64_t column = inView / bandHeight() % columnCount;
        const std::int64_t row = inView / bandHeight() / columnCount * bandHeight() + inView % bandHeight();
        if (row >= rows.count()) {
            return;
        }
        const RayPath path = rays.path(views[view], static_cast<double>(column), static_cast<double>(rows.begin + row));
        const StepOrder order(stepsInPart(path), (path.depthMm.perStep > 0) == (search != RaySearch::LastLabel));
        const RayVoxels<Voxel> along = path.stepAxis == Axis::X ? forStepsAlongX : voxels.along(path.stepAxis);
        const FixedPointRay ray(path);
        RayHit hit = search == RaySearch::Maximum
                         ? findMaximum(along, ray, order, rays.interpolatesUpFirst(path.stepAxis))
                         : findLabel(along, ray, order);

        const std::int64_t place = view * strides.view + row * strides.row + column;
        if (!isFirstPart) {
            hit = better(hit, hits[place], order.direction);
        }
        if (isLastPart) {
            result[place] = search == RaySearch::Maximum ? depthMmOf(hit, path) : hit.value;
        } else {
            hits[place] = hit;
        }
    }

private:
    [[nodiscard]] RAYSUM_HOST_DEVICE IndexRange stepsInPart(const RayPath& path) const {
        const PerAxis<Interval> bounds = inRayFrame(part, path.stepAxis);
        const Interval all{static_cast<double>(path.steps.begin), static_cast<double>(path.steps.end - 1)};
        return wholeStepsIn(path.up.clip(path.across.clip(LinearRamp{0, 1}.clip(all, bounds.x), bounds.y), bounds.z));
    }

    [[nodiscard]] RAYSUM_HOST_DEVICE RayHit better(RayHit a, RayHit b, int direction) const {
        if (!a.exists() || !b.exists()) {
            return a.exists() ? a : b;
        }
        if (search == RaySearch::Maximum && a.value != b.value) {
            return a.value > b.value ? a : b;
        }
        return (b.step - a.step) * direction > 0 ? a : b;
    }
};

} // namespace raysum
