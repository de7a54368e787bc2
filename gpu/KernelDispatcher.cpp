#include "gpu/KernelDispatcher.h"

#include "core/compute/BlockPlan.h"
#include "gpu/ConeColumnLaunches.h"
#include "gpu/SearchLaunches.h"
#include "gpu/VectorBeamLaunches.h"
#include "gpu/kernels/projection/AxisMedian.h"
#include "gpu/kernels/projection/AxisProjection.h"
#include "gpu/kernels/projection/ParallelBeam.h"
#include "gpu/kernels/projection/Sinogram.h"

#include <algorithm>

namespace raysum::gpu {
namespace {

// Preparing more slices than this at a time gains nothing.
constexpr std::int64_t preparedBytesPerChunk = std::int64_t{128} << 20U;

void compute(const AxisProjectionRequest& request, const LaunchContext& run) {
    const ProjectionPlan& plan = run.plan;
    const double weight = integrates(request.reduction.mode) ? plan.spacingMm[request.axis] : 1;
    const AxisJob job{
        run.voxels, plan.rescale, request, weight, plan.resultType, run.result, plan.transform.keepsMissing};
    (request.reduction.mode == ProjectionMode::Median ? launchAxisMedian : launchAxisProjection)(job, run.stream.get());
    run.stream.finish(LaunchContext::doing);
}

void computeParallelProjection(const RayProjectionRequest& request, const LaunchContext& run) {
    const auto& [rotationAxis, anglesDeg, detector, beam, freeView] = request.circular();
    const SliceGrid plane = run.plane(rotationAxis);
    const ParallelRays rays = parallelRays(plane, detector, anglesDeg.front(), request.reduction.mode);
    const std::int64_t chunk =
        itemsWithin(samplesPerChunk, detector.columnCount * rays.stepCount, request.rows.count());
    for (const IndexRange& slices : splitRange(request.rows, chunk)) {
        const ParallelBeamJob job{.slices = sliceStack(run.voxels, rotationAxis, slices),
                                  .transform = run.plan.transform,
                                  .mode = request.reduction.mode,
                                  .rays = rays,
                                  .limits = rayLimits(plane, rays, request, anglesDeg.front()),
                                  .hasDepthRange = request.depthMm.has_value(),
                                  .columnCount = detector.columnCount,
                                  .result = static_cast<float*>(run.result) +
                                            (slices.begin - request.rows.begin) * detector.columnCount};
        (suitsParallelTiled(job) ? launchParallelTiled : launchParallelDirect)(job, run.stream.get());
        if (job.hasDepthRange && isAdditive(job.mode)) {
            launchSlabEnds(job, run.stream.get());
        }
        run.finishChunk(slices.end - request.rows.begin, request.rows.count());
    }
}

/// How slices are made ready for many angles, and then projected.
struct SinogramKernels {
    std::int64_t slicesPerGroup; ///< Slices are prepared in whole groups.
    std::int64_t bytesPerSlice;
    std::function<void(const SliceStack& slices, std::byte* prepared)> prepare;
    std::function<void(const SinogramJob& job)> project;
};

void computeInChunks(const RayProjectionRequest& request, const LaunchContext& run, const SinogramKernels& kernels) {
    const SliceGrid plane = run.plane(request.circular().rotationAxis);
    const std::int64_t sliceCount = request.rows.count();
    const std::int64_t angleCount = request.viewCount();
    const std::int64_t columnCount = request.columnCount();

    const std::int64_t group = kernels.slicesPerGroup;
    const std::int64_t samplesPerAngle = group * columnCount * std::max(plane.nu, plane.nv);
    const std::int64_t angleChunk = itemsWithin(samplesPerChunk, samplesPerAngle, angleCount, anglesPerGroup);
    const std::int64_t groupsInMemory = itemsWithin(std::min(run.workingBytes, preparedBytesPerChunk),
                                                    group * kernels.bytesPerSlice, ceilDivide(sliceCount, group));
    const std::int64_t sliceChunk = group * itemsWithin(samplesPerChunk, samplesPerAngle * angleChunk, groupsInMemory);
    const auto prepared = run.pool.acquire<std::byte>({sliceChunk, kernels.bytesPerSlice}, "a sinogram's slices");
    std::vector<ParallelRays> raysOnHost;
    raysOnHost.reserve(angleCount);
    for (const double angleDeg : request.circular().anglesDeg) {
        raysOnHost.push_back(parallelRays(plane, request.circular().detector, angleDeg, request.reduction.mode));
    }
    const auto rays = run.pool.acquire<ParallelRays>({angleCount}, "the angles");
    run.upload(raysOnHost, rays.get());

    for (std::int64_t slice = 0; slice < sliceCount; slice += sliceChunk) {
        const std::int64_t slices = std::min(sliceChunk, sliceCount - slice);
        const std::int64_t first = request.rows.begin + slice;
        kernels.prepare(sliceStack(run.voxels, request.circular().rotationAxis, {first, first + slices}),
                        prepared.get());
        for (std::int64_t angle = 0; angle < angleCount; angle += angleChunk) {
            const std::int64_t angles = std::min(angleChunk, angleCount - angle);
            float* rows = static_cast<float*>(run.result) + (slice * angleCount + angle) * columnCount;
            kernels.project({slices, rays.get() + angle, angles, columnCount, rows, angleCount * columnCount,
                             request.reduction.mode});
            run.finishChunk(slice * angleCount + slices * (angle + angles), sliceCount * angleCount);
        }
    }
}

void computeFromValueDeltas(const RayProjectionRequest& request, const LaunchContext& run) {
    const SliceGrid plane = run.plane(request.circular().rotationAxis);
    ValueDeltaSlices images{nullptr, plane.nu, plane.nv};
    const auto prepare = [&](const SliceStack& slices, std::byte* prepared) {
        images.pairs = reinterpret_cast<float2*>(prepared);
        launchValueDeltaSlices(slices, run.plan.transform, images, run.stream.get());
    };
    const auto project = [&](const SinogramJob& job) { launchSinogram(images, job, run.stream.get()); };
    computeInChunks(request, run, {1, images.pairsPerSlice() * std::int64_t{sizeof(float2)}, prepare, project});
}

void computeInterleaved(const RayProjectionRequest& request, const LaunchContext& run) {
    const SliceGrid plane = run.plane(request.circular().rotationAxis);
    InterleavedSlices interleaved{nullptr, plane.nu, plane.nv};
    const std::int64_t sliceBytes = interleaved.valuesPerSlice() * std::int64_t{sizeof(float)};
    while (interleaved.depth > InterleavedSlices::leastDepth &&
           (interleaved.depth * sliceBytes > run.workingBytes || interleaved.depth >= 2 * request.rows.count())) {
        interleaved.depth /= 2;
    }
    const auto prepare = [&](const SliceStack& slices, std::byte* prepared) {
        interleaved.values = reinterpret_cast<float*>(prepared);
        launchInterleavedSlices(slices, run.plan.transform, interleaved, run.stream.get());
    };
    const auto project = [&](const SinogramJob& job) { launchSinogramStack(interleaved, job, run.stream.get()); };
    computeInChunks(request, run, {interleaved.depth, sliceBytes, prepare, project});
}

// The number of slices has no say in the choice, so that a part of a request gives the bits that the whole would.
void compute(const RayProjectionRequest& request, const LaunchContext& run) {
    if (!request.isCircular() || request.circular().beam.kind != BeamKind::Parallel) {
        if (!computeConeColumns(request, run)) {
            computeVectorBeam(request, run, std::nullopt);
        }
    } else if (request.layout == RayLayout::Projection) {
        computeParallelProjection(request, run);
    } else if (request.layout == RayLayout::SinogramStack && isAdditive(request.reduction.mode)) {
        computeInterleaved(request, run);
    } else {
        computeFromValueDeltas(request, run);
    }
}

} // namespace

void KernelDispatcher::run(const ProjectionPlan& plan, const DeviceVolumeView& voxels, void* result,
                           const Progress& progress, const std::function<DeviceVolumeView()>& transposed) const {
    const auto workingBytes = static_cast<std::int64_t>(m_workingBytes);
    const LaunchContext run{plan, voxels, result, progress, m_pool, workingBytes, threadStream(), transposed};
    if (plan.search != RaySearch::None) {
        computeSearch(run, std::nullopt);
    } else {
        std::visit([&](const auto& request) { compute(request, run); }, plan.request);
    }
}

void KernelDispatcher::runOnSlab(const ProjectionPlan& plan, const DeviceVolumeView& voxels, const VolumeSlab& slab,
                                 void* result, const Progress& progress) const {
    const auto workingBytes = static_cast<std::int64_t>(m_workingBytes);
    const LaunchContext run{plan, voxels, result, progress, m_pool, workingBytes, threadStream()};
    if (plan.search != RaySearch::None) {
        computeSearch(run, slab);
    } else {
        computeVectorBeam(std::get<RayProjectionRequest>(plan.request), run, slab);
    }
}

} // namespace raysum::gpu
