#pragma once

#include "core/cpu/ParallelBeamProjection.h"
#include "core/geometry/rays/Interpolation.h"

namespace raysum {

/// Calls `use` with the RayVoxels of rays that step along `stepAxis` of the frame about `rotationAxis`.
template <typename Use>
auto withRayVoxels(const RayJob& job, Axis rotationAxis, Axis stepAxis, const Use& use) {
    const Volume& volume = *job.volume;
    const auto along = [&](const Size3& stored) { return inRayFrame(inBeamFrame(stored, rotationAxis), stepAxis); };
    return visitVoxelType(volume.type, [&]<typename Voxel>(Voxel) {
        return use(RayVoxels<Voxel>{reinterpret_cast<const Voxel*>(volume.voxels.bytes()), along(volume.size()),
                                    along(volume.strides()), SampleTransform<Voxel>(job.transform)});
    });
}

/// The samples at the ends of a slab, for a mode that counts a share of them.
template <Reducer Total>
Total slabEndsOf(const RayJob& job, Axis rotationAxis, const RayPath& path) {
    Total total;
    if (!Total::skipsMissing && path.inSlab != unbounded) {
        total.add(withRayVoxels(job, rotationAxis, path.stepAxis,
                                [&](const auto& voxels) { return sumOfSlabEnds(voxels, path, {0, voxels.size.x}); }));
    }
    return total;
}

/// The samples that count in full, without SIMD and straight from the volume.
template <Reducer Total>
Total traceAlone(const RayJob& job, Axis rotationAxis, const RayPath& path, bool upFirst = false) {
    return withRayVoxels(job, rotationAxis, path.stepAxis, [&](const auto& voxels) {
        Total total;
        for (std::int64_t step = path.steps.begin; step < path.steps.end; ++step) {
            const Crossing across = crossingAt(path.across.at(step));
            const Crossing up = crossingAt(path.up.at(step));
            total.add(bilinear<Total>(voxels.corners(step, across, up), across.fraction, up.fraction, upFirst));
        }
        return total;
    });
}

} // namespace raysum
