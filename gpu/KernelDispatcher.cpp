#include "gpu/KernelDispatcher.h"

#include "core/geometry/rays/Beams.h"
#include "core/projection/Xray.h"

#include "gpu/kernels/elementwise/BandwidthProbe.h"
#include "gpu/kernels/elementwise/Transmission.h"
#include "gpu/kernels/projection/AxisMedian.h"
#include "gpu/kernels/projection/AxisProjection.h"
#include "gpu/kernels/projection/ConeBeam.h"
#include "gpu/kernels/projection/ParallelBeam.h"
#include "gpu/kernels/projection/Sinogram.h"
#include "gpu/runtime/Check.h"

#include <algorithm>

namespace raysum::gpu {
namespace {

constexpr std::string_view doing = "projecting";

// About 5 ms on an H100. A slow GPU still yields several times a second, and stays clear of a display's watchdog.
constexpr std::int64_t samplesPerChunk = std::int64_t{1} << 34U;

// Preparing more slices than this at a time gains nothing.
constexpr std::int64_t preparedBytesPerChunk = std::int64_t{128} << 20U;

/// One task under way.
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

    /// The task's shape is that of the whole result, even where it runs on a piece.
    [[nodiscard]] std::int64_t valueCount() const {
        const Volume outline{.voxels = Array({voxels.size.z, voxels.size.y, voxels.size.x}, voxels.type, nullptr)};
        return elementCount(resultShape(outline, plan.request));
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
    const AxisJob job{run.voxels, plan.rescale, request, weight, plan.resultType, run.result, plan.rule.keepsMissing};
    (request.reduction.mode == ProjectionMode::Median ? launchAxisMedian : launchAxisProjection)(job, run.stream.get());
    run.stream.finish(doing);
}

/// What `describe` says of each angle, on the device.
template <typename Describe>
auto uploadForAngles(const SinogramRequest& request, const LaunchContext& run, const Describe& describe) {
    using Description = decltype(describe(0.0));
    std::vector<Description> angles(request.anglesDeg.size());
    std::ranges::transform(request.anglesDeg, angles.begin(), describe);
    auto onDevice = run.pool.acquire<Description>({std::ssize(angles)}, "the angles");
    // From pageable memory, the call has taken its copy when it returns.
    check(cudaMemcpyAsync(onDevice.get(), angles.data(), std::span(angles).size_bytes(), cudaMemcpyHostToDevice,
                          run.stream.get()),
          doing);
    return onDevice;
}

void computeBeam(const SinogramRequest& request, const std::optional<Interval>& depthMm, const LaunchContext& run) {
    constexpr std::int64_t costPerSample = 8; // In samples of a sweep.
    const SliceGrid plane = run.plane(request.rotationAxis);
    const std::int64_t rowCount = request.slices.count();
    const std::int64_t angleCount = std::ssize(request.anglesDeg);
    const std::int64_t columnCount = request.detector.columnCount;
    const std::int64_t rowCost = costPerSample * columnCount * std::max(plane.nu, plane.nv);
    const std::int64_t rowChunk = itemsWithin(samplesPerChunk, rowCost, rowCount, beamRowsPerGroup);
    const std::int64_t angleChunk = itemsWithin(samplesPerChunk, rowCost * rowChunk, angleCount);

    const auto turns = uploadForAngles(request, run, rotation);
    BeamJob job{.voxels = run.voxels,
                .rotationAxis = request.rotationAxis,
                .rule = run.plan.rule,
                .mode = request.reduction.mode,
                .rays = BeamRays(run.voxels.size, run.plan.spacingMm, request, depthMm),
                .isSingleSinogram = !request.eachSlice,
                .columnCount = columnCount,
                .rowStride = angleCount * columnCount};
    for (std::int64_t row = 0; row < rowCount; row += rowChunk) {
        job.rows = {request.slices.begin + row, std::min(request.slices.begin + row + rowChunk, request.slices.end)};
        for (std::int64_t angle = 0; angle < angleCount; angle += angleChunk) {
            job.turns = turns.get() + angle;
            job.angleCount = std::min(angleChunk, angleCount - angle);
            job.result = static_cast<float*>(run.result) + row * job.rowStride + angle * columnCount;
            launchConeBeam(job, run.stream.get());
            run.finishChunk(row * angleCount + job.rows.count() * (angle + job.angleCount), rowCount * angleCount);
        }
    }
}

void compute(const ViewRequest& request, const LaunchContext& run) {
    if (request.beam.kind != BeamKind::Parallel) {
        computeBeam(asSinograms(run.voxels.size, request), request.depthMm, run);
        return;
    }
    const SliceGrid plane = run.plane(request.rotationAxis);
    const ParallelRays rays = parallelRays(plane, request.detector, request.angleDeg, request.reduction.mode);
    const std::int64_t columnCount = request.detector.columnCount;
    const std::int64_t sliceCount = run.voxels.size[request.rotationAxis];
    const std::int64_t chunk = itemsWithin(samplesPerChunk, columnCount * rays.stepCount, sliceCount);
    for (std::int64_t slice = 0; slice < sliceCount; slice += chunk) {
        const IndexRange slices{slice, std::min(slice + chunk, sliceCount)};
        const ViewJob job{.slices = sliceStack(run.voxels, request.rotationAxis, slices),
                          .rule = run.plan.rule,
                          .mode = request.reduction.mode,
                          .rays = rays,
                          .limits = rayLimits(plane, rays, request),
                          .hasDepthRange = request.depthMm.has_value(),
                          .columnCount = columnCount,
                          .result = static_cast<float*>(run.result) + slice * columnCount};
        (suitsParallelTiled(job) ? launchParallelTiled : launchParallelDirect)(job, run.stream.get());
        run.finishChunk(slices.end, sliceCount);
    }
}

/// How slices are made ready for many angles, and then projected.
struct SinogramKernels {
    std::int64_t slicesPerGroup; ///< Slices are prepared in whole groups.
    std::int64_t bytesPerSlice;
    std::function<void(const SliceStack& slices, std::byte* prepared)> prepare;
    std::function<void(const SinogramJob& job)> project;
};

void computeInChunks(const SinogramRequest& request, const LaunchContext& run, const SinogramKernels& kernels) {
    const SliceGrid plane = run.plane(request.rotationAxis);
    const std::int64_t sliceCount = request.slices.count();
    const std::int64_t angleCount = std::ssize(request.anglesDeg);
    const std::int64_t columnCount = request.detector.columnCount;

    const std::int64_t group = kernels.slicesPerGroup;
    const std::int64_t samplesPerAngle = group * columnCount * std::max(plane.nu, plane.nv);
    const std::int64_t angleChunk = itemsWithin(samplesPerChunk, samplesPerAngle, angleCount, anglesPerGroup);
    const std::int64_t groupsInMemory = itemsWithin(std::min(run.workingBytes, preparedBytesPerChunk),
                                                    group * kernels.bytesPerSlice, ceilDivide(sliceCount, group));
    const std::int64_t sliceChunk = group * itemsWithin(samplesPerChunk, samplesPerAngle * angleChunk, groupsInMemory);
    const auto prepared = run.pool.acquire<std::byte>({sliceChunk, kernels.bytesPerSlice}, "a sinogram's slices");
    const auto rays = uploadForAngles(request, run, [&](double angleDeg) {
        return parallelRays(plane, request.detector, angleDeg, request.reduction.mode);
    });

    for (std::int64_t slice = 0; slice < sliceCount; slice += sliceChunk) {
        const std::int64_t slices = std::min(sliceChunk, sliceCount - slice);
        const std::int64_t first = request.slices.begin + slice;
        kernels.prepare(sliceStack(run.voxels, request.rotationAxis, {first, first + slices}), prepared.get());
        for (std::int64_t angle = 0; angle < angleCount; angle += angleChunk) {
            const std::int64_t angles = std::min(angleChunk, angleCount - angle);
            float* rows = static_cast<float*>(run.result) + (slice * angleCount + angle) * columnCount;
            kernels.project({slices, rays.get() + angle, angles, columnCount, rows, angleCount * columnCount,
                             request.reduction.mode});
            run.finishChunk(slice * angleCount + slices * (angle + angles), sliceCount * angleCount);
        }
    }
}

void computeWithSlopes(const SinogramRequest& request, const LaunchContext& run) {
    const SliceGrid plane = run.plane(request.rotationAxis);
    ValueDeltaSlices images{nullptr, plane.nu, plane.nv};
    const auto prepare = [&](const SliceStack& slices, std::byte* prepared) {
        images.pairs = reinterpret_cast<float2*>(prepared);
        launchValueDeltaSlices(slices, run.plan.rule, images, run.stream.get());
    };
    const auto project = [&](const SinogramJob& job) { launchSinogram(images, job, run.stream.get()); };
    computeInChunks(request, run, {1, images.pairsPerSlice() * std::int64_t{sizeof(float2)}, prepare, project});
}

void computeInBundles(const SinogramRequest& request, const LaunchContext& run) {
    const SliceGrid plane = run.plane(request.rotationAxis);
    InterleavedSlices bundles{nullptr, plane.nu, plane.nv};
    const std::int64_t sliceBytes = bundles.valuesPerSlice() * std::int64_t{sizeof(float)};
    while (bundles.depth > InterleavedSlices::leastDepth &&
           (bundles.depth * sliceBytes > run.workingBytes || bundles.depth >= 2 * request.slices.count())) {
        bundles.depth /= 2;
    }
    const auto prepare = [&](const SliceStack& slices, std::byte* prepared) {
        bundles.values = reinterpret_cast<float*>(prepared);
        launchInterleavedSlices(slices, run.plan.rule, bundles, run.stream.get());
    };
    const auto project = [&](const SinogramJob& job) { launchSinogramStack(bundles, job, run.stream.get()); };
    computeInChunks(request, run, {bundles.depth, sliceBytes, prepare, project});
}

// The number of slices has no say in the choice, so that a part of a request gives the bits that the whole would.
void compute(const SinogramRequest& request, const LaunchContext& run) {
    if (request.beam.kind != BeamKind::Parallel) {
        computeBeam(request, std::nullopt, run);
        return;
    }
    (request.eachSlice && isAdditive(request.reduction.mode) ? computeInBundles : computeWithSlopes)(request, run);
}

} // namespace

std::int64_t itemsWithin(std::int64_t budget, std::int64_t cost, std::int64_t count, std::int64_t group) {
    const std::int64_t fitting = std::max<std::int64_t>(budget / cost, 1);
    if (fitting >= count) {
        return count;
    }
    return fitting < group ? fitting : fitting / group * group;
}

void KernelDispatcher::run(const ProjectionPlan& plan, const DeviceVolumeView& voxels, void* result,
                           const Progress& progress) const {
    const LaunchContext run{plan,    voxels, result, progress, m_pool, static_cast<std::int64_t>(m_workingBytes),
                            m_stream};
    const auto finish = [&](const auto& kind) {
        compute(kind, run);
        if (kind.reduction.mode == ProjectionMode::Xray) {
            launchTransmission(result, plan.resultType, run.valueCount(), kind.reduction.muPerMm, m_stream.get());
            m_stream.finish(doing);
        }
    };
    std::visit(finish, plan.request);
}

void KernelDispatcher::readAll(const DeviceVolumeView& voxels) const {
    const auto sink = m_pool.acquire<unsigned>({1}, "the benchmark");
    launchBandwidthProbe(voxels, sink.get(), m_stream.get());
    m_stream.finish("reading the volume");
}

} // namespace raysum::gpu
