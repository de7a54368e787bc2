#include "operations/reconstruction/MeasuredScan.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/compute/BlockPlan.h"
#include "core/compute/HostImage.h"
#include "core/phantoms/Phantoms.h"
#include "core/reconstruction/RowAccess.h"
#include "operations/reconstruction/SimulatedScan.h"

#include <utility>

namespace raysum {
namespace {

std::unique_ptr<ScanReader> openOrSimulate(const ScanSetup& setup, const BackendChoice& backend,
                                           const Progress& progress) {
    if (isPhantom(setup.source.path)) {
        return simulateScan(setup, backend, progress);
    }
    if (setup.scanner.artifacts != ScanArtifacts() || setup.measured.stripeCount > 0) {
        throw UsageError("--photons, --seed and --stripes are for the scan of a phantom, and not for a measured one");
    }
    return openScan(setup.files(), progress);
}

} // namespace

MeasuredScan::MeasuredScan(const ScanSetup& setup, const BackendChoice& backend, const Progress& progress)
    : m_reader(openOrSimulate(setup, backend, partOf(progress, {0, 0.3}))), m_info(m_reader->info()) {
    const MeasuredSettings& measured = setup.measured;
    const bool usesFlatField = !measured.signal && (m_info.hasFlats || measured.airColumns);
    if (!usesFlatField && !measured.darksPath.empty()) {
        throw UsageError("--darks needs --flats or --air, which say what an unattenuated ray counts");
    }
    m_correction = {.rescale = m_info.rescale,
                    .takesLogarithm = usesFlatField || measured.signal == Signal::Transmission};
    if (usesFlatField) {
        FlatField field = m_reader->readFlatField(partOf(progress, {0.3, 0.5}));
        m_correction.flat = std::move(field.flat);
        m_correction.dark = std::move(field.dark);
        m_info.warnings = m_reader->info().warnings;
    } else if (m_info.sinogram && !measured.signal) {
        const double gain = integralPerValue(*m_info.sinogram, m_info.name);
        m_correction.rescale = {gain * m_info.rescale.slope, gain * m_info.rescale.intercept};
        m_correction.takesLogarithm = m_info.sinogram->mode == ProjectionMode::Xray;
    }
    if (m_correction.flat) {
        const std::span<const float> flat = std::as_const(*m_correction.flat).as<float>();
        std::size_t litCount = 0;
        for (std::size_t pixel = 0; pixel < flat.size(); ++pixel) {
            litCount += flat[pixel] > (m_correction.dark ? m_correction.dark->as<float>()[pixel] : 0) ? 1 : 0;
        }
        if (litCount <= flat.size() / 20) {
            throw Error(
                formatted("the flats of {} are no brighter than its darks; the two may be exchanged", m_info.name));
        }
    }
    if (measured.airColumns) {
        m_correction.air = airLevels(*measured.airColumns, partOf(progress, {0.5, 1}));
    }
}

Sinograms MeasuredScan::read(IndexRange rows, IndexRange views, const Progress& progress) const {
    const std::scoped_lock lock(m_reading);
    return {std::make_shared<HostImage>(m_reader->read(rows, views, progress)), rows};
}

std::vector<float> MeasuredScan::airLevels(IndexRange columns, const Progress& progress) const {
    const std::int64_t columnCount = m_info.columnCount;
    if (columns.end > columnCount) {
        throw UsageError(formatted("--air {}:{} lies outside {}, which has {} columns", columns.begin, columns.end,
                                   m_info.name, columnCount));
    }
    const auto darkAndOpenAt = [this](std::int64_t pixel) {
        const double dark = m_correction.dark ? m_correction.dark->as<float>()[pixel] : 0;
        return std::pair(dark, m_correction.flat ? m_correction.flat->as<float>()[pixel] - dark : 1);
    };
    std::vector<float> levels(m_info.viewCount);
    std::vector<double> line(columns.count());
    const std::int64_t step = itemsWithin(std::int64_t{1} << 24U, m_info.rowCount * columnCount, m_info.viewCount);
    for (const IndexRange& views : splitRange({0, m_info.viewCount}, step)) {
        progress(static_cast<double>(views.begin) / static_cast<double>(m_info.viewCount));
        const Array stored = read({0, m_info.rowCount}, views, ignoreProgress).values->values();
        for (std::int64_t view = views.begin; view < views.end; ++view) {
            double sum = 0;
            double count = 0;
            for (std::int64_t row = 0; row < m_info.rowCount; ++row) {
                readValues(stored, (row * views.count() + view - views.begin) * columnCount + columns.begin, line,
                           std::nan(""));
                for (std::int64_t pixel = row * columnCount + columns.begin; const double value : line) {
                    const auto [dark, open] = darkAndOpenAt(pixel);
                    if (open > 0 && !std::isnan(value)) {
                        sum += (m_info.rescale.slope * value + m_info.rescale.intercept - dark) / open;
                        ++count;
                    }
                    ++pixel;
                }
            }
            if (!(sum > 0)) {
                throw Error(formatted("--air {}:{} has no counts in projection {} of {}", columns.begin, columns.end,
                                      view, m_info.name));
            }
            levels[view] = static_cast<float>(sum / count);
        }
    }
    return levels;
}

double integralPerValue(const SinogramMetadata& made, const std::string& name) {
    if (!isAdditive(made.mode)) {
        throw Error(formatted("{} was made with --mode {}, which cannot be reconstructed; use sum, integral or xray",
                              name, traitsOf(made.mode).name));
    }
    if (integrates(made.mode)) {
        return 1;
    }
    return made.beam == BeamKind::Parallel ? made.suMm * made.svMm / made.pitchMm : std::min(made.suMm, made.svMm);
}

} // namespace raysum
