#pragma once

#include "core/geometry/rays/FixedPointRay.h"
#include "core/geometry/rays/Interpolation.h"
#include "gpu/kernels/Launch.cuh"
#include "gpu/kernels/projection/VectorBeam.h"

namespace raysum::gpu {

/// Errs towards false.
__device__ inline bool missesVolume(const DeviceView& view, const Size3& size, float column, float row) {
    const PerAxis<float> point = view.point.at(column, row);
    const PerAxis<float> direction = view.perDepthMm.at(column, row);
    const float margin =
        2 + 1e-5F * (std::abs(view.point.first.x) + std::abs(view.point.first.y) + std::abs(view.point.first.z) +
                     static_cast<float>(static_cast<int>(size.x + size.y + size.z)));
    float enters = -INFINITY;
    float leaves = INFINITY;
    const auto clip = [&](float start, float perMm, std::int64_t count) {
        const float toLow = __fdividef(-margin - start, perMm);
        const float toHigh = __fdividef(static_cast<float>(static_cast<int>(count)) + margin - start, perMm);
        enters = fmaxf(enters, fminf(toLow, toHigh));
        leaves = fminf(leaves, fmaxf(toLow, toHigh));
    };
    clip(point.x, direction.x, size.x);
    clip(point.y, direction.y, size.y);
    clip(point.z, direction.z, size.z);
    return enters > leaves;
}

/// The steps whose samples belong to a slab. Neighbouring slabs work out the step between them alike.
__device__ inline IndexRange ownSteps(const RayPath& path, const Interval& slices, std::int64_t stepCount) {
    const LinearRamp z = path.stepAxis == Axis::Z ? LinearRamp{0, 1} : path.up;
    if (z.perStep == 0) {
        return {0, z.start >= slices.low && z.start < slices.high ? stepCount : 0};
    }
    const auto stepAt = [&](double slice) {
        return static_cast<std::int64_t>(
            std::ceil(fmin(fmax((slice - z.start) / z.perStep, 0.0), static_cast<double>(stepCount))));
    };
    return {stepAt(z.perStep > 0 ? slices.low : slices.high), stepAt(z.perStep > 0 ? slices.high : slices.low)};
}

/// A ray as the kernel follows it.
struct RayStart {
    FixedPointRay ray;
    double weight = 0;
    float slabEnds = 0;
};

/// `voxels` are along the storage axes.
template <Reducer R, typename Voxel>
__device__ RayStart startRay(const VectorBeamJob& job, const RayVoxels<Voxel>& voxels, const VectorView& view,
                             const PatchRay& ray) {
    const RayPath path = job.rays.path(view, ray.column, ray.row);
    RayStart start{FixedPointRay(path), path.weight};
    IndexRange own{0, inRayFrame(voxels.size, path.stepAxis).x};
    if (job.slab.totals != nullptr) {
        own = ownSteps(path, job.slab.ownSlices, own.end);
        start.ray.firstStep = max(start.ray.firstStep, static_cast<int>(own.begin));
        start.ray.endStep = min(start.ray.endStep, static_cast<int>(own.end));
    }
    if (!R::skipsMissing && view.limitsDepth) {
        start.slabEnds = sumOfSlabEnds(voxels.along(path.stepAxis), path, own);
    }
    return start;
}

} // namespace raysum::gpu
