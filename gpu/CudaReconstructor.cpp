#include "gpu/CudaReconstructor.h"

#include "core/compute/BlockPlan.h"
#include "gpu/kernels/backprojection/BackProjection.h"
#include "gpu/kernels/elementwise/SirtSteps.h"
#include "gpu/kernels/filter/RampFilter.h"
#include "gpu/kernels/preprocessing/Preprocessing.h"
#include "gpu/runtime/Check.h"
#include "gpu/runtime/Stream.h"
#include "gpu/transfer/PitchedLayout.h"

#include <numeric>

namespace raysum::gpu {
namespace {

constexpr std::string_view reconstructing = "reconstructing";

/// The device memory of one call. It keeps it until the stream is idle, also after a failure.
class Workspace {
public:
    Workspace(Backend& backend, const Pools& pools) : m_backend(backend), m_pools(pools) {}
    ~Workspace() { ignoreFailure(cudaStreamSynchronize(stream())); }
    Workspace(const Workspace&) = delete;
    Workspace& operator=(const Workspace&) = delete;

    [[nodiscard]] cudaStream_t stream() const { return m_stream.get(); }
    void finish() const { m_stream.finish(reconstructing); }

    [[nodiscard]] const DeviceVolumeView& view(const Image& image) {
        if (image.memory() == MemorySpace::Device) {
            return viewOf(image);
        }
        const ImagePtr uploaded = m_backend.upload(image.values(), ignoreProgress);
        m_kept.push_back(uploaded);
        return viewOf(*uploaded);
    }

    [[nodiscard]] const float* floats(const Image& image) { return reinterpret_cast<const float*>(view(image).bytes); }

    template <typename T>
    [[nodiscard]] T* buffer(std::int64_t count) {
        const auto made = m_pools.device.acquire<T>({std::max<std::int64_t>(count, 1)}, "a reconstruction");
        m_kept.push_back(made);
        return made.get();
    }

    /// Null for no values.
    template <typename Values>
    [[nodiscard]] const Values::value_type* copyOf(const Values& values) {
        if (values.empty()) {
            return nullptr;
        }
        auto* copy = buffer<typename Values::value_type>(std::ssize(values));
        check(cudaMemcpyAsync(copy, values.data(), std::span(values).size_bytes(), cudaMemcpyHostToDevice, stream()),
              reconstructing);
        return copy;
    }

    [[nodiscard]] std::pair<ImagePtr, float*> result(const Shape& shape) {
        const auto image = std::make_shared<DeviceImage>(shape, ScalarType::Float32, m_pools, "a reconstruction");
        m_kept.push_back(image);
        return {image, reinterpret_cast<float*>(image->bytes())};
    }

private:
    Backend& m_backend;
    const Pools& m_pools;
    const Stream& m_stream = threadStream();
    std::vector<std::shared_ptr<const void>> m_kept;
};

double shareOf(std::int64_t done, std::int64_t count) {
    return static_cast<double>(done) / static_cast<double>(count);
}

} // namespace

std::int64_t CudaReconstructor::roomBytes() {
    return static_cast<std::int64_t>(m_pools.budget->roomBytes(m_pools.device.idleBytes()));
}

Sinograms CudaReconstructor::correct(const Sinograms& stored, IndexRange rows, const FlatFieldCorrection& correction) {
    Workspace work(m_backend, m_pools);
    const std::int64_t columnCount = stored.columnCount();
    const auto rowsOf = [&](const std::optional<Array>& image) {
        return image ? work.copyOf(image->as<float>().subspan(stored.rows.begin * columnCount,
                                                              stored.rows.count() * columnCount))
                     : nullptr;
    };
    const auto [image, result] = work.result(stackShape(rows.count(), stored.viewCount(), columnCount));
    launchCorrection({.stored = work.view(*stored.values),
                      .rows = {rows.begin - stored.rows.begin, rows.end - stored.rows.begin},
                      .slope = static_cast<float>(correction.rescale.slope),
                      .intercept = static_cast<float>(correction.rescale.intercept),
                      .takesLogarithm = correction.takesLogarithm,
                      .fillsGaps = correction.fillsGaps,
                      .flat = rowsOf(correction.flat),
                      .dark = rowsOf(correction.dark),
                      .air = work.copyOf(correction.air),
                      .result = result},
                     work.stream());
    work.finish();
    return {image, rows};
}

Sinograms CudaReconstructor::removeRings(const Sinograms& sinograms, const RingRemoval& removal,
                                         const Progress& progress) {
    constexpr std::int64_t valuesPerLaunch = std::int64_t{1} << 23U;
    Workspace work(m_backend, m_pools);
    const Size3 size = sizeOf(sinograms.values->shape());
    const std::int64_t viewStep = RingRemoval::viewsPerRun(size.y);
    const std::int64_t rowStep = itemsWithin(valuesPerLaunch, RingRemoval::mostViews * size.x, size.z);
    const float* values = work.floats(*sinograms.values);
    const auto [image, result] = work.result(sinograms.values->shape());
    RingRemovalJob job{.columnCount = size.x,
                       .rowStride = size.x * size.y,
                       .medianWidth = removal.medianWidth,
                       .sorted = work.buffer<float>(rowStep * viewStep * size.x),
                       .views = work.buffer<std::uint16_t>(rowStep * viewStep * size.x)};
    for (const IndexRange& rows : splitRange({0, size.z}, rowStep)) {
        progress(shareOf(rows.begin, size.z));
        for (const IndexRange& views : splitRange({0, size.y}, viewStep)) {
            job.values = values + (rows.begin * size.y + views.begin) * size.x;
            job.result = result + (job.values - values);
            job.rowCount = rows.count();
            job.viewCount = static_cast<int>(views.count());
            launchRingRemoval(job, work.stream());
        }
        work.finish();
    }
    return {image, sinograms.rows};
}

Sinograms CudaReconstructor::correctTilt(const Sinograms& sinograms, IndexRange rows, const AxisTilt& tilt) {
    Workspace work(m_backend, m_pools);
    const auto [image, result] = work.result(stackShape(rows.count(), sinograms.viewCount(), sinograms.columnCount()));
    launchStraightening(work.view(*sinograms.values), sinograms.rows.begin, tilt, rows, result, work.stream());
    work.finish();
    return {image, rows};
}

Sinograms CudaReconstructor::filter(const Sinograms& sinograms, const RampFilter& filter, const Progress& progress) {
    Workspace work(m_backend, m_pools);
    const ScanGeometry& geometry = filter.geometry();
    const std::int64_t runCount = ceilDivide(filter.columnCount(), FilterJob::runLength);
    std::vector<std::complex<float>> spectra;
    for (std::int64_t runsOn = 1 - runCount; runsOn < runCount; ++runsOn) {
        std::ranges::copy(filter.spectrum(FilterJob::runLength, runsOn), std::back_inserter(spectra));
    }
    const float* values = work.floats(*sinograms.values);
    const auto [image, result] =
        work.result(stackShape(sinograms.rows.count(), geometry.viewCount(), filter.columnCount()));
    FilterJob job{.viewCount = geometry.viewCount(),
                  .measuredCount = static_cast<int>(sinograms.columnCount()),
                  .firstMeasured = static_cast<int>(filter.measuredColumns().begin),
                  .columnCount = static_cast<int>(filter.columnCount()),
                  .axisColumn = static_cast<float>(geometry.detector.axisColumn()),
                  .tangentPerColumn = static_cast<float>(geometry.detector.pitchMm * geometry.tangentPerMm()),
                  .tangentPerRow =
                      geometry.isCone() ? static_cast<float>(geometry.rowPitchMm * geometry.tangentPerMm()) : 0,
                  .viewWeights = work.copyOf(filter.weights().ofViews),
                  .tableRows = work.copyOf(filter.weights().tableRows),
                  .table = work.copyOf(filter.weights().table),
                  .endResponse = work.copyOf(filter.endResponse()),
                  .spectra = reinterpret_cast<const float2*>(work.copyOf(spectra)),
                  .twiddles = reinterpret_cast<const float2*>(work.copyOf(twiddleFactors(2 * FilterJob::runLength)))};

    constexpr std::int64_t runsPerLaunch = std::int64_t{1} << 19U;
    const std::int64_t rowCount = sinograms.rows.count();
    for (const IndexRange& rows :
         splitRange({0, rowCount}, itemsWithin(runsPerLaunch, job.viewCount * runCount * runCount, rowCount))) {
        progress(shareOf(rows.begin, rowCount));
        job.values = values + rows.begin * job.viewCount * job.measuredCount;
        job.result = result + rows.begin * job.viewCount * job.columnCount;
        job.rowCount = rows.count();
        job.firstHeight =
            static_cast<float>(static_cast<double>(sinograms.rows.begin + rows.begin) - geometry.middleRow());
        launchRampFilter(job, work.stream());
        work.finish();
    }
    return {image, sinograms.rows};
}

ImagePtr CudaReconstructor::backProject(const Sinograms& sinograms, const ScanGeometry& geometry, IndexRange slices,
                                        IndexRange views, const Progress& progress) {
    constexpr std::int64_t samplesPerLaunch = std::int64_t{1} << 34U; // From 4 to 15 ms on an H100.
    requireMatchingGeometry(sinograms, geometry, slices, views);
    Workspace work(m_backend, m_pools);
    const std::int64_t pixelCount = geometry.plane.nu * geometry.plane.nv;
    const std::int64_t columnCount = geometry.detector.columnCount;
    const std::int64_t group = hasFewSlices(geometry) ? 1 : BackProjectionJob::slicesPerGroup;
    const std::int64_t viewStep =
        itemsWithin(samplesPerLaunch, group * pixelCount, std::max<std::int64_t>(views.count(), 1));
    const std::int64_t sliceStep = group * itemsWithin(samplesPerLaunch, group * pixelCount * viewStep, slices.end);

    const float* values = work.floats(*sinograms.values);
    const PixelToDetector* maps = work.copyOf(pixelToDetectorMaps(geometry, views));
    const auto [image, voxels] = work.result(stackShape(slices.count(), geometry.plane.nv, geometry.plane.nu));
    check(cudaMemsetAsync(voxels, 0, byteCountOf(image->shape(), sizeof(float)), work.stream()), reconstructing);
    BackProjectionJob job{.rows = sinograms.rows,
                          .rowStride = geometry.viewCount() * columnCount,
                          .columnCount = columnCount,
                          .nu = geometry.plane.nu,
                          .nv = geometry.plane.nv,
                          .middleRow = static_cast<float>(geometry.middleRow()),
                          .sourceSlice = static_cast<float>(geometry.sourceSlice())};
    for (const IndexRange& groups : splitRange({slices.begin / group * group, slices.end}, sliceStep)) {
        job.slices = {std::max(groups.begin, slices.begin), groups.end};
        job.voxels = voxels + (job.slices.begin - slices.begin) * pixelCount;
        for (const IndexRange& part : splitRange(views, viewStep)) {
            job.values = values + part.begin * columnCount;
            job.maps = maps + (part.begin - views.begin);
            job.viewCount = part.count();
            launchBackProjection(job, geometry, work.stream());
            work.finish();
            progress(shareOf((job.slices.begin - slices.begin) * views.count() +
                                 job.slices.count() * (part.end - views.begin),
                             slices.count() * views.count()));
        }
    }
    work.finish();
    return image;
}

Residual CudaReconstructor::residual(const Image& measured, const Image* projected, const Image& divisor, float least) {
    Workspace work(m_backend, m_pools);
    const auto [image, result] = work.result(measured.shape());
    const SirtStep step{work.view(measured), projected != nullptr ? work.view(*projected) : DeviceVolumeView(),
                        work.view(divisor), least};
    std::vector<float> squares(step.values.size.y * step.values.size.z);
    auto* onDevice = work.buffer<float>(std::ssize(squares));
    launchResidual(step, result, onDevice, work.stream());
    check(cudaMemcpyAsync(squares.data(), onDevice, std::span(squares).size_bytes(), cudaMemcpyDeviceToHost,
                          work.stream()),
          reconstructing);
    work.finish();
    return {image, std::accumulate(squares.begin(), squares.end(), 0.0)};
}

ImagePtr CudaReconstructor::update(const Image* estimate, const Image& change, const Image& divisor, float least,
                                   float floor) {
    const DeviceVolumeView layout = pitchedLayout(sizeOf(change.shape()), ScalarType::Float32);
    const auto image = std::make_shared<DeviceImage>(
        layout.size, layout.type, m_pools, m_pools.device.acquireBytes(byteCountOf(layout), "a reconstruction"));
    Workspace work(m_backend, m_pools);
    launchUpdate(
        {work.view(change), estimate != nullptr ? work.view(*estimate) : DeviceVolumeView(), work.view(divisor), least},
        floor, reinterpret_cast<float*>(image->bytes()), layout.strides.y, work.stream());
    work.finish();
    return image;
}

} // namespace raysum::gpu
