#include "core/cpu/AxisProjection.h"

#include "core/cpu/ParallelChunks.h"
#include "core/cpu/simd/AxisMedian.h"
#include "core/cpu/simd/AxisRays.h"
#include "core/projection/Reducers.h"

namespace raysum {

Array projectAlongAxis(const Volume& volume, const AxisProjectionRequest& request, ScalarType type,
                       const Progress& progress) {
    Array result(resultShape(volume.size(), request), type);
    const Size3 strides = volume.strides();
    const PlaneAxes plane = planeAxes(request.axis);

    const ProjectionMode mode = request.reduction.mode;
    const double weight = integrates(mode) ? volume.spacingMm()[request.axis] : signOf(mode);

    // A run is a series of evenly spaced rays. Along y, each row of the result is one.
    const std::int64_t runLength = request.axis == Axis::Y ? volume.size().x : result.count();
    // The totals of a task stay in the first-level cache. Exact ones mostly take half the room.
    const bool fewRays = request.axis == Axis::X || mode == ProjectionMode::Median;
    const std::int64_t manyRays = type == ScalarType::Int64 ? 4096 : 2048;
    const std::int64_t raysPerTask = std::min<std::int64_t>(runLength, fewRays ? 256 : manyRays);
    const std::int64_t tasksPerRun = ceilDivide(runLength, raysPerTask);

    const auto runTask = [&](std::int64_t task) {
        const std::int64_t run = task / tasksPerRun;
        const IndexRange block = blockOf({0, runLength}, raysPerTask, task % tasksPerRun);
        const AxisRays rays{.firstVoxel = run * strides[plane.v] + block.begin * strides[plane.u] +
                                          request.slab.begin * strides[request.axis],
                            .rayCount = block.count(),
                            .rayStride = strides[plane.u],
                            .stepCount = request.slab.count(),
                            .stepStride = strides[request.axis]};
        const std::int64_t first = run * runLength + block.begin;
        if (mode == ProjectionMode::Median) {
            selectAxisMedians(volume, rays, result.as<double>().subspan(first, block.count()));
        } else {
            reduceAxisRays(volume, request.reduction, rays, weight, result, first);
        }
    };
    // What selecting costs, in additions.
    const auto samplesPerVoxel =
        static_cast<std::int64_t>(mode == ProjectionMode::Median ? 4 * bytesPerValue(volume.voxels.type()) : 1);
    runInChunks(result.count() / runLength * tasksPerRun,
                static_cast<double>(raysPerTask * request.slab.count() * samplesPerVoxel), progress, runTask);
    return result;
}

} // namespace raysum
