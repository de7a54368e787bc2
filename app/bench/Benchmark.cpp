#include "app/bench/Benchmark.h"

#include "app/bench/Accuracy.h"
#include "app/bench/BackProjection.h"
#include "app/bench/BinningBenchmark.h"
#include "app/bench/Workloads.h"
#include "core/Error.h"
#include "core/Format.h"

#include <algorithm>
#include <chrono>

namespace raysum {
namespace {

double medianAfterFirst(std::vector<double> times) {
    if (times.size() > 1) {
        times.erase(times.begin());
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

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
    return medianAfterFirst(times);
}

BenchRow scatter(const Workload& workload, const BenchOptions& options) {
    const BinningJob job = binningNoise(workload.volume.size);
    const auto binner = options.makeBinner(job, ignoreProgress);
    const double ms = medianMs([&] { binner->run(ignoreProgress); });
    return {workload.name, ms, errorOfBinning(job, binner->take().voxels),
            formatted("{:.0f} million values/s", static_cast<double>(job.values.count()) / ms / 1e3)};
}

double allowedError(const Workload& workload) {
    if (workload.measuring) {
        return workload.measuring->histogramRange ? 0 : 1e-12;
    }
    if (workload.scatters) {
        return 0;
    }
    if (workload.backProjects || !std::holds_alternative<AxisProjectionRequest>(workload.requests.front())) {
        return 1e-4;
    }
    return isInteger(workload.volume.type) ? 0 : 1e-12;
}

/// One volume with its projector, for all the workloads that use it.
class BenchmarkContext {
public:
    BenchmarkContext(const NoiseVolume& noise, const ProjectorFactory& makeProjector)
        : m_noise(noise), m_volume(noise.make()), m_projector(makeProjector(m_volume)),
          m_readMs(medianMs([this] { m_projector->readAllVoxels(); })) {}

    [[nodiscard]] const NoiseVolume& noise() const { return m_noise; }
    [[nodiscard]] const Projector& projector() const { return *m_projector; }

    BenchRow run(const Workload& workload) {
        if (workload.backProjects) {
            return backProject(workload.name);
        }
        if (workload.measuring) {
            return measure(workload.name, *workload.measuring);
        }
        if (workload.requests.empty()) {
            const double gigabytes = static_cast<double>(m_volume.voxels.byteCount()) / 1e9;
            return {workload.name, m_readMs, std::nullopt, formatted("{:.1f} GB/s", gigabytes / m_readMs * 1e3)};
        }
        BenchRow row{.name = workload.name, .error = 0};
        for (const ProjectionRequest& request : workload.requests) {
            std::shared_ptr<const Image> result;
            row.ms = std::max(row.ms, medianMs([&] {
                                  result.reset();
                                  result = m_projector->project(request, ignoreProgress);
                              }));
            row.error = std::max(*row.error, errorOf(request, result->values()));
        }
        row.note = speedNote(workload.requests.front(), row.ms);
        return row;
    }

    [[nodiscard]] BenchRow upload(const Workload& workload, const BenchOptions& options,
                                  const ProjectorFactory& makeProjector) const {
        const std::size_t byteCount = m_volume.voxels.byteCount();
        const double pinnedMs = medianMs([&] { options.sendPinned(byteCount); });
        std::unique_ptr<Projector> projector;
        const double ms = medianMs([&] { projector = makeProjector(m_volume); }, [&] { projector.reset(); });
        return {workload.name, ms, std::nullopt,
                formatted("{:.0f}% of pinned memory's {:.1f} GB/s", 100 * pinnedMs / ms,
                          static_cast<double>(byteCount) / pinnedMs / 1e6)};
    }

private:
    /// Like a projection, it is timed with its data on the device.
    [[nodiscard]] BenchRow backProject(const std::string& name) const {
        const NoiseSinogram sinogram(m_noise.size);
        const IndexRange rows{0, sinogram.rows.shape().front()};
        const auto backProjector = backProjectorOf(*m_projector);
        Array slice;
        std::vector<double> deviceMs;
        const double wholeMs = medianMs([&] {
            slice = backProjector->backProject(sinogram.rows, sinogram.geometry, rows, ignoreProgress);
            if (const auto ms = backProjector->deviceMs()) {
                deviceMs.push_back(*ms);
            }
        });
        const double ms = deviceMs.empty() ? wholeMs : medianAfterFirst(deviceMs);
        return {
            name, ms, sinogram.errorOf(slice),
            formatted("{:.1f} billion pixel-angles/s", static_cast<double>(slice.count() * rows.count()) / ms / 1e6) +
                (deviceMs.empty() ? "" : formatted("; {:.1f} ms with the copies", wholeMs))};
    }

    BenchRow measure(const std::string& name, const StatisticsWorkload& measuring) {
        const auto calculator = measurerOf(*m_projector, m_volume);
        std::vector<double> figures;
        BenchRow row{name, medianMs([&] { figures = measuring.figures(*calculator); })};
        if (calculator->backend() != BackendKind::Cpu) {
            row.error = measuring.errorAgainstCpu(m_volume, figures);
        }
        row.note = formatted("{:.0f}% of read", 100 * m_readMs / row.ms);
        return row;
    }

    [[nodiscard]] double errorOf(const ProjectionRequest& request, const Array& values) const {
        const double sampled = errorOfSampledRays(m_volume, request, values);
        // A whole stack of sinograms can keep the CPU busy for minutes.
        const bool comparesAll = m_projector->backend() != BackendKind::Cpu && values.shape().size() == 2;
        return comparesAll ? std::max(sampled, errorAgainstCpu(m_volume, request, values)) : sampled;
    }

    [[nodiscard]] std::string speedNote(const ProjectionRequest& request, double ms) const {
        if (const auto* sinogram = std::get_if<SinogramRequest>(&request)) {
            const auto updates = static_cast<double>(m_volume.voxels.count() * std::ssize(sinogram->anglesDeg));
            return formatted("{:.1f} billion voxel-angles/s", updates / ms / 1e6);
        }
        return formatted("{:.0f}% of read", 100 * m_readMs / ms);
    }

    NoiseVolume m_noise;
    Volume m_volume;
    std::unique_ptr<Projector> m_projector;
    double m_readMs;
};

} // namespace

BenchReport runBenchmark(const BenchOptions& options, const ProjectorFactory& makeProjector,
                         const std::function<void(const BenchRow&)>& onRow) {
    BenchReport report;
    std::optional<BenchmarkContext> context;
    for (const Workload& workload : selectWorkloads(options.only, options.size)) {
        if (!context || context->noise() != workload.volume) {
            context.emplace(workload.volume, makeProjector);
        }
        if (workload.uploads && (context->projector().backend() == BackendKind::Cpu || !options.sendPinned)) {
            continue;
        }
        const BenchRow& row =
            report.rows.emplace_back(workload.uploads    ? context->upload(workload, options, makeProjector)
                                     : workload.scatters ? scatter(workload, options)
                                                         : context->run(workload));
        report.backend = context->projector().backend();
        report.device = context->projector().deviceName();
        onRow(row);
        if (row.error && *row.error > allowedError(workload)) {
            throw Error(formatted("{} is wrong on {}: off by {:.2g} of its peak, where {:.2g} is allowed", row.name,
                                  report.device, *row.error, allowedError(workload)));
        }
    }
    if (report.rows.empty()) {
        throw Error("an upload can be timed only on a GPU");
    }
    return report;
}

} // namespace raysum
