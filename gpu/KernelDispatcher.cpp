#include "gpu/KernelDispatcher.h"

#include "core/compute/BlockPlan.h"
#include "gpu/kernels/projection/AxisMedian.h"
#include "gpu/kernels/projection/AxisProjection.h"
#include "gpu/kernels/projection/ConeBeam.h"
#include "gpu/kernels/projection/ParallelBeam.h"
#include "gpu/kernels/projection/Sinogram.h"
#include "gpu/runtime/Check.h"
#include "gpu/runtime/Stream.h"

#include <algorithm>

namespace raysum::gpu {
namespace {

constexpr std::string_view doing = "projecting";

// About 5 ms on an H100. A slow GPU still yields several times a second, and stays clear of a display's watchdog.
constexpr std::int64_t samplesPerChunk = std::int64_t{1} << 34U;

// Preparing more slices than this at a time gains nothing.
constexpr std::int64_t preparedBytesPerChunk = std::int64_t{128} << 20U;

/// One plan under way.
struct LaunchContext {
    const ProjectionPlan& plan;
    const DeviceVolumeView& voxels;
    void* result;
    const Progress& progress;
    const BufferPool& pool;
    std::int64_t workingBytes;
    const Stream& stream;

    [[nodiscard]] SliceGrid plane(Axis rotationAxis) const {
        const auto [u, v] = planeAxes(rotationAxis);
        return {voxels.size[u], voxels.size[v], plan.spacingMm[u], plan.spacingMm[v]};
    }

    void finishChunk(std::int64_t done, std::int64_t total) const {
        stream.finish(doing);
        if (done < total) {
            progress(static_cast<double>(done) / static_cast<double>(total));
        }
    }
};

void compute(const AxisProjectionRequest& request, const LaunchContext& run) {
    const ProjectionPlan& plan = run.plan;
    const double weight = integrates(request.reduction.mode) ? plan.spacingMm[request.axis] : 1;
    const AxisJob job{
        run.voxels, plan.rescale, request, weight, plan.resultType, run.result, plan.transform.keepsMissing};
    (request.reduction.mode == ProjectionMode::Median ? launchAxisMedian : launchAxisProjection)(job, run.stream.get());
    run.stream.finish(doing);
}

/// What `describe` says of each view, on the device.
template <typename View, typename Describe>
auto uploadForViews(const std::vector<View>& views, const LaunchContext& run, const Describe& describe) {
    using Description = decltype(describe(views.front()));
    std::vector<Description> described(views.size());
    std::ranges::transform(views, described.begin(), describe);
    auto onDevice = run.pool.acquire<Description>({std::ssize(described)}, "the angles");
    // From pageable memory, the call has taken its copy when it returns.
    check(cudaMemcpyAsync(onDevice.get(), described.data(), std::span(described).size_bytes(), cudaMemcpyHostToDevice,
                          run.stream.get()),
          doing);
    return onDevice;
}

/// For all rays but parallel ones about a storage axis.
void computeRayByRay(const RayProjectionRequest& request, const LaunchContext& run) {
    constexpr std::int64_t costPerSample = 8; // In samples of a sinogram stack.
    const Axis rotationAxis = request.isAligned() ? request.aligned().rotationAxis : Axis::Z;
    const Size3 size = inBeamFrame(run.voxels.size, rotationAxis);
    const std::int64_t stepCount = std::max({size.x, size.y, request.isAligned() ? 1 : size.z});
    const std::int64_t rowCount = request.rows.count();
    const std::int64_t viewCount = request.viewCount();
    const std::int64_t columnCount = request.columnCount();

    const std::int64_t rowCost = costPerSample * columnCount * stepCount;
    const std::int64_t rowChunk = itemsWithin(samplesPerChunk, rowCost, rowCount, beamRowsPerGroup);
    const std::int64_t viewChunk = itemsWithin(samplesPerChunk, rowCost * rowChunk, viewCount);

    BeamJob job{.voxels = run.voxels,
                .rotationAxis = rotationAxis,
                .transform = run.plan.transform,
                .mode = request.reduction.mode,
                .isSingleSinogram = request.layout == RayLayout::Sinogram,
                .columnCount = columnCount,
                .rowStride = viewCount * columnCount};
    std::shared_ptr<Rotation> angles;
    std::shared_ptr<VectorView> views;
    if (request.isAligned()) {
        job.rays = BeamRays(run.voxels.size, run.plan.spacingMm, request);
        angles = uploadForViews(request.aligned().anglesDeg, run, rotation);
    } else {
        job.vectorRays = VectorRays(run.voxels.size, run.plan.spacingMm, request);
        views = uploadForViews(std::get<ProjectionGeometry>(request.geometry).views, run,
                               [&](const ViewGeometry& view) { return job.vectorRays.viewOf(view); });
    }
    for (const IndexRange& rows : splitRange(request.rows, rowChunk)) {
        const std::int64_t row = rows.begin - request.rows.begin;
        job.rows = rows;
        for (const IndexRange& part : splitRange({0, viewCount}, viewChunk)) {
            job.angles = angles ? angles.get() + part.begin : nullptr;
            job.views = views ? views.get() + part.begin : nullptr;
            job.angleCount = part.count();
            job.result = static_cast<float*>(run.result) + row * job.rowStride + part.begin * columnCount;
            launchConeBeam(job, run.stream.get());
            run.finishChunk(row * viewCount + rows.count() * part.end, rowCount * viewCount);
        }
    }
}

void computeParallelProjection(const RayProjectionRequest& request, const LaunchContext& run) {
    const auto& [rotationAxis, anglesDeg, detector, beam] = request.aligned();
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
    const SliceGrid plane = run.plane(request.aligned().rotationAxis);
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
    const auto rays = uploadForViews(request.aligned().anglesDeg, run, [&](double angleDeg) {
        return parallelRays(plane, request.aligned().detector, angleDeg, request.reduction.mode);
    });

    for (std::int64_t slice = 0; slice < sliceCount; slice += sliceChunk) {
        const std::int64_t slices = std::min(sliceChunk, sliceCount - slice);
        const std::int64_t first = request.rows.begin + slice;
        kernels.prepare(sliceStack(run.voxels, request.aligned().rotationAxis, {first, first + slices}),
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
    const SliceGrid plane = run.plane(request.aligned().rotationAxis);
    ValueDeltaSlices images{nullptr, plane.nu, plane.nv};
    const auto prepare = [&](const SliceStack& slices, std::byte* prepared) {
        images.pairs = reinterpret_cast<float2*>(prepared);
        launchValueDeltaSlices(slices, run.plan.transform, images, run.stream.get());
    };
    const auto project = [&](const SinogramJob& job) { launchSinogram(images, job, run.stream.get()); };
    computeInChunks(request, run, {1, images.pairsPerSlice() * std::int64_t{sizeof(float2)}, prepare, project});
}

void computeInterleaved(const RayProjectionRequest& request, const LaunchContext& run) {
    const SliceGrid plane = run.plane(request.aligned().rotationAxis);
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
    if (!request.isAligned() || request.aligned().beam.kind != BeamKind::Parallel) {
        computeRayByRay(request, run);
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
                           const Progress& progress) const {
    const auto workingBytes = static_cast<std::int64_t>(m_workingBytes);
    const LaunchContext run{plan, voxels, result, progress, m_pool, workingBytes, threadStream()};
    std::visit([&](const auto& request) { compute(request, run); }, plan.request);
}

} // namespace raysum::gpu
