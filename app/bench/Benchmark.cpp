#include "app/bench/Benchmark.h"

#include "app/bench/Accuracy.h"
#include "app/bench/BackProjection.h"
#include "app/bench/BinningBenchmark.h"
#include "app/bench/ReadProbe.h"
#include "app/bench/ReconstructionBenchmark.h"
#include "app/bench/Workloads.h"
#include "core/Error.h"
#include "core/Format.h"
#include "core/compute/HostImage.h"
#include "core/projection/Project.h"
#include "core/reconstruction/Fbp.h"
#include "gpu/Bandwidth.h"

#include <algorithm>
#include <chrono>

namespace raysum {
namespace {

/// The median of the calls after the first. A call that takes seconds needs no warming up, and is made once.
/// `cleanUp` follows each call, and is not timed.
double medianMs(const std::function<void()>& call, const std::function<void()>& cleanUp = [] {}) {
    using Clock = std::chrono::steady_clock;
    constexpr std::size_t maxCalls = 16;
    const auto deadline = Clock::now() + std::chrono::seconds(3);
    std::vector<double> times;
    while (times.empty() || (times.size() < maxCalls && Clock::now() < deadline)) {
        const auto start = Clock::now();
        call();
        times.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
        cleanUp();
    }
    if (times.size() > 1) {
        times.erase(times.begin());
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

/// Whether the mode's result from integers has no rounding to differ in.
bool isExact(ProjectionMode mode) {
    return mode == ProjectionMode::Sum || traitsOf(mode).quantity == Quantity::VoxelValue;
}

double allowedError(const Workload& workload) {
    switch (workload.kind) {
    case WorkloadKind::Statistics:
        return workload.statistics.histogramRange ? 0 : 1e-12;
    case WorkloadKind::BackProjection:
        return 1e-5; // A pixel adds all its angles in float.
    case WorkloadKind::Fbp:
    case WorkloadKind::Sirt:
        return 3e-4; // The noise's mean, which the result has lost, is far larger than its peak.
    case WorkloadKind::Projection:
        if (std::holds_alternative<RayProjectionRequest>(workload.requests.front())) {
            return 5e-6;
        }
        return isInteger(workload.volume.type) && isExact(reductionOf(workload.requests.front()).mode) ? 0 : 1e-12;
    default:
        return 0;
    }
}

/// One volume on the back end, for all the workloads that use it.
class BenchmarkContext {
public:
    BenchmarkContext(const NoiseVolume& noise, Backend& backend)
        : m_backend(backend), m_noise(noise), m_volume(noise.make()),
          m_uploaded(uploadVolume(backend, m_volume, ignoreProgress)),
          m_readMs(medianMs(readProbe(backend, m_uploaded))) {}

    [[nodiscard]] const NoiseVolume& noise() const { return m_noise; }

    [[nodiscard]] BenchRow run(const Workload& workload) const {
        switch (workload.kind) {
        case WorkloadKind::Upload:
            return timeUpload(workload.name);
        case WorkloadKind::Projection:
            return timeProjections(workload.name, workload.requests);
        case WorkloadKind::Statistics:
            return timeStatistics(workload.name, workload.statistics);
        case WorkloadKind::BackProjection:
            return timeBackProjection(workload.name);
        case WorkloadKind::Fbp:
            return timeFbp(workload.name, workload.scan);
        case WorkloadKind::Sirt:
            return timeSirt(workload.name, workload.scan);
        case WorkloadKind::Binning:
            return timeBinning(workload.name);
        case WorkloadKind::Read:
            break;
        }
        const double gigabytes = static_cast<double>(m_volume.voxels.byteCount()) / 1e9;
        return {workload.name, m_readMs, std::nullopt, formatted("{:.1f} GB/s", gigabytes / m_readMs * 1e3)};
    }

private:
    [[nodiscard]] bool isGpu() const { return m_backend.kind() != BackendKind::Cpu; }

    [[nodiscard]] BenchRow timeUpload(const std::string& name) const {
        const std::size_t byteCount = m_volume.voxels.byteCount();
        const double pinnedMs = medianMs(pinnedUploadProbe(byteCount));
        UploadedVolume copy;
        const double ms =
            medianMs([&] { copy = uploadVolume(m_backend, m_volume, ignoreProgress); }, [&] { copy = {}; });
        return {name, ms, std::nullopt,
                formatted("{:.0f}% of pinned memory's {:.1f} GB/s", 100 * pinnedMs / ms,
                          static_cast<double>(byteCount) / pinnedMs / 1e6)};
    }

    [[nodiscard]] BenchRow timeProjections(const std::string& name,
                                           const std::vector<ProjectionRequest>& requests) const {
        BenchRow row{.name = name, .error = 0};
        for (const ProjectionRequest& request : requests) {
            ImagePtr result;
            row.ms = std::max(row.ms, medianMs([&] {
                                  result.reset();
                                  result = project(m_backend, m_uploaded, request, ignoreProgress);
                              }));
            row.error = std::max(*row.error, errorOf(request, result->values()));
        }
        row.note = speedNote(requests.front(), row.ms);
        return row;
    }

    [[nodiscard]] BenchRow timeStatistics(const std::string& name, const StatisticsWorkload& statistics) const {
        std::vector<double> results;
        BenchRow row{name, medianMs([&] { results = statistics.results(m_backend, m_uploaded); })};
        if (m_uploaded.voxels->memory() == MemorySpace::Device) {
            row.error = statistics.errorAgainstCpu(m_volume, results);
        }
        row.note = formatted("{:.0f}% of read", 100 * m_readMs / row.ms);
        return row;
    }

    /// Like a projection, it is timed with its data on the device.
    [[nodiscard]] BenchRow timeBackProjection(const std::string& name) const {
        const NoiseSinogram sinogram(m_noise.size);
        const IndexRange rows{0, sinogram.rows.shape().front()};
        const ImagePtr onDevice = m_backend.upload(sinogram.rows, ignoreProgress);
        ImagePtr slice;
        const auto backProject = [&](const ImagePtr& filtered) {
            slice.reset();
            slice = m_backend.reconstructor().backProject({filtered}, sinogram.geometry, {0, 1}, rows, ignoreProgress);
        };
        BenchRow row{name, medianMs([&] { backProject(onDevice); })};
        Array values = slice->values();
        row.error = sinogram.errorOf(values);
        row.note = formatted("{:.1f} billion pixel-angles/s",
                             static_cast<double>(values.count() * rows.count()) / row.ms / 1e6);
        if (isGpu()) {
            const double wholeMs = medianMs([&] {
                backProject(std::make_shared<HostImage>(sinogram.rows));
                values = slice->values();
            });
            row.note += formatted("; {:.1f} ms with the copies", wholeMs);
        }
        return row;
    }

    [[nodiscard]] BenchRow timeFbp(const std::string& name, const ScanGeometry& geometry) const {
        const Array scan = noiseScan(geometry);
        const Sinograms onDevice{m_backend.upload(scan, ignoreProgress), {0, geometry.rowCount}};
        ImagePtr volume;
        const double ms = medianMs([&] {
            volume.reset();
            volume = Fbp(geometry, FilterType::Ramp, RowEnds::Zero)
                         .reconstruct(m_backend, onDevice, geometry.slices, ignoreProgress);
        });
        const auto updates = static_cast<double>(m_volume.voxels.count() * geometry.viewCount());
        return {name, ms, errorOfFbp(geometry, scan, volume->values()),
                formatted("{:.1f} billion voxel-angles/s", updates / ms / 1e6)};
    }

    [[nodiscard]] BenchRow timeSirt(const std::string& name, const ScanGeometry& geometry) const {
        constexpr int iterations = 20;
        const Array scan = noiseScan(geometry);
        Array volume;
        const double ms = medianMs([&] { volume = sirtOf(m_backend, geometry, scan, iterations); });
        return {name, ms, errorOfSirt(geometry, scan, volume, iterations),
                formatted("{} iterations, from and to host memory", iterations)};
    }

    [[nodiscard]] BenchRow timeBinning(const std::string& name) const {
        const BinningJob job = binningNoise(m_noise.size);
        const ImagePtr values = m_backend.upload(job.values, ignoreProgress);
        const ImagePtr positions = m_backend.upload(job.positions, ignoreProgress);
        ImagePtr sums;
        const double ms = medianMs([&] {
            sums.reset();
            sums = m_backend.bin(job, *values, *positions, ignoreProgress).voxels;
        });
        return {name, ms, errorOfBinning(job, sums->values()),
                formatted("{:.0f} million values/s", static_cast<double>(job.values.count()) / ms / 1e3)};
    }

    [[nodiscard]] double errorOf(const ProjectionRequest& request, const Array& values) const {
        const double sampled = errorOfSampledRays(m_volume, request, values);
        // A whole stack of sinograms can keep the CPU busy for minutes.
        const bool comparesAll = isGpu() && values.shape().size() == 2;
        return comparesAll ? std::max(sampled, errorAgainstCpu(m_volume, request, values)) : sampled;
    }

    [[nodiscard]] std::string speedNote(const ProjectionRequest& request, double ms) const {
        if (const RayProjectionRequest* sinogram = asSinogram(request)) {
            const auto updates = static_cast<double>(m_volume.voxels.count() * sinogram->viewCount());
            return formatted("{:.1f} billion voxel-angles/s", updates / ms / 1e6);
        }
        return formatted("{:.0f}% of read", 100 * m_readMs / ms);
    }

    Backend& m_backend;
    NoiseVolume m_noise;
    Volume m_volume;
    UploadedVolume m_uploaded;
    double m_readMs;
};

} // namespace

BenchReport runBenchmark(const BenchOptions& options, Backend& backend, const Progress& progress,
                         const std::function<void(const BenchRow&)>& onRow) {
    std::vector<Workload> workloads = selectWorkloads(options.only, options.size);
    if (backend.kind() == BackendKind::Cpu) {
        std::erase_if(workloads, [](const Workload& workload) { return workload.kind == WorkloadKind::Upload; });
    }
    if (workloads.empty()) {
        throw Error("an upload can be timed only on a GPU");
    }
    BenchReport report{backend.kind(), backend.deviceName()};
    std::optional<BenchmarkContext> context;
    for (const Workload& workload : workloads) {
        progress(static_cast<double>(report.rows.size()) / static_cast<double>(workloads.size()));
        if (!context || context->noise() != workload.volume) {
            context.emplace(workload.volume, backend);
        }
        const BenchRow& row = report.rows.emplace_back(context->run(workload));
        onRow(row);
        if (row.error && *row.error > allowedError(workload)) {
            throw Error(formatted("{} is wrong on {}: off by {:.2g} of its peak, where {:.2g} is allowed", row.name,
                                  report.device, *row.error, allowedError(workload)));
        }
    }
    return report;
}

} // namespace raysum
