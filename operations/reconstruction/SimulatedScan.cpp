#include "operations/reconstruction/SimulatedScan.h"

#include "core/Error.h"
#include "core/compute/VolumeCache.h"
#include "core/cpu/ParallelChunks.h"
#include "core/preprocessing/CounterRng.h"
#include "core/projection/Project.h"
#include "operations/OpenVolume.h"
#include "operations/Project.h"
#include "operations/scan/ResolvedScan.h"

namespace raysum {
namespace {

constexpr double defaultPhotons = 50'000;
constexpr float darkCount = 100;

ResolvedScan phantomRays(const ScanSettings& scanner, const Volume& phantom) {
    ScanSettings settings{.direction = Orbit(),
                          .mode = ProjectionMode::Xray,
                          .detector = scanner.detector,
                          .beam = scanner.beam,
                          .allSlices = true,
                          .angles = scanner.angles};
    settings.beam.isocenter.reset();
    if (auto* even = std::get_if<EvenAngles>(&settings.angles)) {
        even->count = even->count.value_or(360);
        even->rangeDeg = even->rangeDeg.value_or(Interval{0, scanner.beam.kind == BeamKind::Parallel ? 180.0 : 360.0});
    }
    return resolveScan(settings, phantom);
}

ScanInfo simulatedInfo(const Volume& phantom, const ResolvedScan& rays) {
    const double rowPitchMm =
        rays.beam.kind == BeamKind::Cone ? rays.detector.pitchMm : phantom.spacingMm().z * rays.beam.magnification();
    return {.name = phantom.name,
            .viewCount = std::ssize(rays.anglesDeg),
            .rowCount = rays.rowCount,
            .columnCount = rays.detector.columnCount,
            .hasFlats = true,
            .hasDarks = true,
            .anglesDeg = rays.anglesDeg,
            .pitchMm = rays.detector.pitchMm,
            .rowPitchMm = rowPitchMm,
            .sinogram = resultMetadata(phantom.geometry, rays.sinogramRequest()).sinogram};
}

class SimulatedScan final : public ScanReader {
public:
    SimulatedScan(const ScanSetup& setup, const BackendChoice& backend, const Volume& phantom, const ResolvedScan& rays)
        : ScanReader(simulatedInfo(phantom, rays)), m_request(rays.sinogramRequest()),
          m_photons(setup.scanner.artifacts.photons.value_or(defaultPhotons)), m_seed(setup.scanner.artifacts.seed),
          m_drift(info().columnCount, 1), m_context(backend, [](const std::string&) {}), m_phantom(phantom, nullptr) {
        CounterRng rng(m_seed, -1);
        for (std::int64_t stripe = 0; stripe < setup.measured.stripeCount; ++stripe) {
            const double column = (0.2 + 0.6 * rng.uniform()) * static_cast<double>(info().columnCount);
            m_drift[static_cast<std::size_t>(column)] = 1 + (stripe % 2 == 0 ? 1 : -1) * (0.04 + 0.06 * rng.uniform());
        }
    }

    [[nodiscard]] Array read(IndexRange rows, IndexRange views, const Progress& progress) override {
        RayProjectionRequest request = m_request;
        request.rows = rows;
        request.circular().anglesDeg.assign(info().anglesDeg->begin() + views.begin,
                                            info().anglesDeg->begin() + views.end);
        Array counts;
        m_context.run([&](Backend& backend) {
            counts = project(backend, m_phantom.on(backend, {}, ignoreProgress), request, progress)->values();
        });
        const std::int64_t columnCount = info().columnCount;
        runInChunks(rows.count() * views.count(), 0, ignoreProgress, [&](std::int64_t line) {
            const std::int64_t row = rows.begin + line / views.count();
            const std::int64_t firstRay = (row * info().viewCount + views.begin + line % views.count()) * columnCount;
            for (std::int64_t column = 0; float& value : counts.as<float>().subspan(line * columnCount, columnCount)) {
                const double arrived = CounterRng(m_seed, firstRay + column).poisson(photonsAt(row, column) * value);
                value = darkCount + static_cast<float>(m_drift[column++] * arrived);
            }
        });
        return counts;
    }

    [[nodiscard]] FlatField readFlatField(const Progress& /*progress*/) override {
        Array flat({info().rowCount, info().columnCount}, ScalarType::Float32);
        Array dark(flat.shape(), ScalarType::Float32);
        std::ranges::fill(dark.as<float>(), darkCount);
        for (std::int64_t pixel = 0; float& value : flat.as<float>()) {
            const auto [row, column] = std::div(pixel++, info().columnCount);
            value = darkCount + static_cast<float>(photonsAt(row, column));
        }
        return {flat, dark};
    }

private:
    /// The beam is weaker towards the edges, and each pixel has a gain of its own.
    [[nodiscard]] double photonsAt(std::int64_t row, std::int64_t column) const {
        const double across = static_cast<double>(column) / static_cast<double>(info().columnCount) - 0.45;
        const double down = static_cast<double>(row) / static_cast<double>(info().rowCount) - 0.55;
        const double gain = 0.95 + 0.1 * CounterRng(m_seed, -2 - row * info().columnCount - column).uniform();
        return m_photons * gain * (1 - across * across - down * down);
    }

    RayProjectionRequest m_request;
    double m_photons;
    std::int64_t m_seed;
    std::vector<double> m_drift;
    ComputeContext m_context;
    VolumeCache m_phantom;
};

} // namespace

std::unique_ptr<ScanReader> simulateScan(const ScanSetup& setup, const BackendChoice& backend,
                                         const Progress& progress) {
    if (const ScanFiles files = setup.files();
        !files.flatsPath.empty() || !files.darksPath.empty() || files.isTransposed) {
        throw UsageError("a phantom is scanned with flats and darks of its own, and with its axis down the pictures");
    }
    const Volume phantom = openVolume(setup.source, {}, progress).volume;
    return std::make_unique<SimulatedScan>(setup, backend, phantom, phantomRays(setup.scanner, phantom));
}

} // namespace raysum
