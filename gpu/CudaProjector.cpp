#include "gpu/CudaProjector.h"

#include "core/Error.h"
#include "gpu/Device.h"
#include "gpu/DeviceResult.h"
#include "gpu/DeviceVolume.h"
#include "gpu/kernels/AxisMedian.h"
#include "gpu/kernels/AxisProjection.h"
#include "gpu/kernels/ReadAll.h"
#include "gpu/kernels/Sinogram.h"
#include "gpu/kernels/View.h"
#include "gpu/runtime/Check.h"
#include "gpu/runtime/Stream.h"

#include <algorithm>

namespace raysum {
namespace gpu {
namespace {

constexpr std::string_view doing = "projecting";

// About 5 ms on an H100. A slow GPU still yields several times a second, and stays clear of a display's watchdog.
constexpr std::int64_t samplesPerChunk = std::int64_t{1} << 34U;
constexpr std::int64_t slopePairsPerChunk = std::int64_t{1} << 24U;

/// How many of `count` items of that cost fit in a budget, and at least one.
std::int64_t itemsWithin(std::int64_t budget, std::int64_t cost, std::int64_t count) {
    return std::clamp<std::int64_t>(budget / cost, 1, count);
}

/// The slices that a sinogram is made of, and how their values are to be read.
struct SinogramSource {
    VoxelGrid voxels;
    Axis about;
    IndexRange slices;
    ValueRule rule;
    std::shared_ptr<double> slabSum; ///< Holds the voxels, where they are not the volume's own.
};

// A request borrows all its working memory and leaves the stream idle whenever it reports progress.
// That is what lets the callback cancel it, or run another request.
class CudaProjector final : public Projector {
public:
    CudaProjector(const Volume& volume, const Progress& progress) : m_volume(volume), m_voxels(volume, progress) {}

    std::shared_ptr<const Result> project(const Request& request, const Progress& progress) override {
        auto result =
            std::make_shared<DeviceResult>(resultShape(m_volume, request), resultType(m_volume, request), m_pools);
        std::visit([&](const auto& kind) { compute(kind, *result, progress); }, request);
        m_stream.finish(doing);
        return result;
    }

    void readAllVoxels() override {
        const auto sink = m_pools.device.lend<unsigned>({1}, "the benchmark");
        launchReadAll(m_voxels.grid(), sink.get(), m_stream.get());
        m_stream.finish("reading the volume");
    }

    [[nodiscard]] Backend backend() const override { return Backend::Cuda; }
    [[nodiscard]] std::string deviceName() const override { return m_deviceName; }

private:
    void compute(const AxisRequest& request, DeviceResult& result, const Progress& /*progress*/) const {
        const double weight = request.reduction.mode == Mode::Integral ? m_volume.spacingMm()[request.axis] : 1;
        const AxisJob job{m_voxels.grid(), m_volume.rescale, request, weight, result.type(), result.data()};
        (request.reduction.mode == Mode::Median ? launchAxisMedian : launchAxisProjection)(job, m_stream.get());
    }

    void compute(const ViewRequest& request, DeviceResult& result, const Progress& progress) const {
        const SlicePlane plane = slicePlane(m_volume, request.about);
        const ParallelRays rays = parallelRays(plane, request.detector, request.angleDeg, request.reduction.mode);
        const ValueRule rule = sampleRule(m_volume, request.reduction);
        const std::int64_t binCount = request.detector.binCount;
        const std::int64_t sliceCount = m_volume.size()[request.about];
        const std::int64_t chunk = itemsWithin(samplesPerChunk, binCount * rays.stepCount, sliceCount);
        for (std::int64_t slice = 0; slice < sliceCount; slice += chunk) {
            const IndexRange slices{slice, std::min(slice + chunk, sliceCount)};
            const ViewJob job{.slices = sliceStack(m_voxels.grid(), request.about, slices),
                              .rule = rule,
                              .mode = request.reduction.mode,
                              .rays = rays,
                              .limits = rayLimits(plane, rays, request),
                              .hasDepthRange = request.depthMm.has_value(),
                              .binCount = binCount,
                              .result = static_cast<float*>(result.data()) + slice * binCount};
            (suitsTiledView(job) ? launchTiledView : launchDirectView)(job, m_stream.get());
            finishChunk(slices.end, sliceCount, progress);
        }
    }

    void compute(const SinogramRequest& request, DeviceResult& result, const Progress& progress) const {
        const SlicePlane plane = slicePlane(m_volume, request.about);
        const std::int64_t sliceCount = request.eachSlice ? request.slices.count() : 1;
        const std::int64_t angleCount = std::ssize(request.anglesDeg);
        const std::int64_t binCount = request.detector.binCount;

        SlopeImages images{nullptr, plane.nu, plane.nv};
        const std::int64_t samplesPerAngle = binCount * std::max(plane.nu, plane.nv);
        const std::int64_t angleChunk = itemsWithin(samplesPerChunk, samplesPerAngle, angleCount);
        const std::int64_t sliceChunk = std::min(itemsWithin(samplesPerChunk, samplesPerAngle * angleChunk, sliceCount),
                                                 itemsWithin(slopePairsPerChunk, images.pairsPerSlice(), sliceCount));
        const auto pairs = m_pools.device.lend<float2>({sliceChunk, images.pairsPerSlice()}, "a sinogram's slices");
        images.pairs = pairs.get();
        const auto rays = uploadRays(request);
        const SinogramSource source = sinogramSource(request);

        for (std::int64_t slice = 0; slice < sliceCount; slice += sliceChunk) {
            const std::int64_t slices = std::min(sliceChunk, sliceCount - slice);
            const std::int64_t first = source.slices.begin + slice;
            launchSlopeImages(sliceStack(source.voxels, source.about, {first, first + slices}), source.rule, images,
                              m_stream.get());
            for (std::int64_t angle = 0; angle < angleCount; angle += angleChunk) {
                const std::int64_t angles = std::min(angleChunk, angleCount - angle);
                float* rows = static_cast<float*>(result.data()) + (slice * angleCount + angle) * binCount;
                launchSinogram({images, slices, rays.get() + angle, angles, binCount, rows, angleCount * binCount,
                                request.reduction.mode},
                               m_stream.get());
                finishChunk(slice * angleCount + slices * (angle + angles), sliceCount * angleCount, progress);
            }
        }
    }

    [[nodiscard]] std::shared_ptr<const ParallelRays> uploadRays(const SinogramRequest& request) const {
        const SlicePlane plane = slicePlane(m_volume, request.about);
        std::vector<ParallelRays> rays(request.anglesDeg.size());
        std::ranges::transform(request.anglesDeg, rays.begin(), [&](double angleDeg) {
            return parallelRays(plane, request.detector, angleDeg, request.reduction.mode);
        });
        const auto onDevice = m_pools.device.lend<ParallelRays>({std::ssize(rays)}, "the angles");
        // From pageable memory, the call has taken its copy when it returns.
        check(cudaMemcpyAsync(onDevice.get(), rays.data(), std::span(rays).size_bytes(), cudaMemcpyHostToDevice,
                              m_stream.get()),
              doing);
        return onDevice;
    }

    // A slab is summed into one slice first.
    [[nodiscard]] SinogramSource sinogramSource(const SinogramRequest& request) const {
        if (request.eachSlice || request.slices.count() == 1) {
            return {m_voxels.grid(), request.about, request.slices, sampleRule(m_volume, request.reduction)};
        }
        const SlicePlane plane = slicePlane(m_volume, request.about);
        auto sum = m_pools.device.lend<double>({plane.nv, plane.nu}, "a slab's sum");
        const ValueRule rule = slabSumRule(m_volume, request);
        launchAxisProjection({m_voxels.grid(), m_volume.rescale, slabSumRequest(request), 1, ValueType::Float64,
                              sum.get(), rule.keepsHoles},
                             m_stream.get());
        const VoxelGrid grid{.bytes = reinterpret_cast<const std::byte*>(sum.get()),
                             .type = ValueType::Float64,
                             .size = {plane.nu, plane.nv, 1},
                             .strides = {1, plane.nu, plane.nu * plane.nv}};
        return {grid, Axis::Z, {0, 1}, rule, std::move(sum)};
    }

    void finishChunk(std::int64_t done, std::int64_t total, const Progress& progress) const {
        m_stream.finish(doing);
        if (done < total) {
            progress(static_cast<double>(done) / static_cast<double>(total));
        }
    }

    Volume m_volume;
    DeviceVolume m_voxels;
    Pools m_pools;
    Stream m_stream;
    std::string m_deviceName = gpu::deviceName();
};

} // namespace
} // namespace gpu

std::unique_ptr<Projector> makeCudaProjector(const Volume& volume, const Progress& progress) {
    if (const auto reason = whyNoCuda()) {
        throw DeviceError("CUDA cannot be used: " + *reason);
    }
    return std::make_unique<gpu::CudaProjector>(volume, progress);
}

} // namespace raysum
