#include "operations/reconstruction/InspectScan.h"

#include "core/Format.h"
#include "core/cpu/CpuBackend.h"
#include "core/preprocessing/CenterOfRotation.h"
#include "core/reconstruction/AngleWeights.h"
#include "core/reconstruction/RowAccess.h"

#include <numeric>

namespace raysum {
namespace {

/// Far from the middle row, a cone's opposite rays pass through other parts of the sample.
std::vector<IndexRange> inspectedRows(const ScanGeometry& geometry) {
    constexpr std::int64_t bandCount = 5;
    constexpr std::int64_t rowsPerBand = 3;
    const std::int64_t height = geometry.isCone() ? geometry.rowCount / 3 : geometry.rowCount;
    if (height <= bandCount * rowsPerBand) {
        const std::int64_t count = std::min(geometry.rowCount, bandCount * rowsPerBand);
        return {{(geometry.rowCount - count) / 2, (geometry.rowCount + count) / 2}};
    }
    std::vector<IndexRange> bands;
    for (std::int64_t band = 0; band < bandCount; ++band) {
        const std::int64_t first =
            (geometry.rowCount - height) / 2 + indexOfPixel(band, bandCount, height) - rowsPerBand / 2;
        bands.push_back({first, first + rowsPerBand});
    }
    return bands;
}

/// On the CPU, so that every back end finds the same axis.
Array summedRows(const MeasuredScan& scan, ScanPlan plan, const Progress& progress) {
    CpuBackend cpu;
    plan.rings.reset();
    Array sum({plan.geometry.viewCount(), plan.geometry.detector.columnCount}, ScalarType::Float64);
    const std::span<double> sums = sum.as<double>();
    std::ranges::fill(sums, 0);
    const std::vector<IndexRange> bands = inspectedRows(plan.geometry);
    for (std::int64_t done = 0; const IndexRange& rows : bands) {
        const Sinograms stored = scan.read(plan.storedRowsFor(rows), partOf(progress, done++, std::ssize(bands)));
        const Array integrals = plan.preprocess(cpu, stored, rows, ignoreProgress).values->values();
        for (std::int64_t row = 0; row < rows.count(); ++row) {
            std::ranges::transform(sums, integrals.as<float>().subspan(row * sums.size()), sums.begin(), std::plus());
        }
    }
    return sum;
}

/// Attenuation is least at the ends of the detector, where counts are highest.
bool isBrightestAtTheEnds(const Array& sinogram) {
    const Size3 size = sizeOf(sinogram);
    std::vector<double> profile(size.x);
    std::vector<double> line(size.x);
    for (std::int64_t view = 0; view < size.y; ++view) {
        readValues(sinogram, view * size.x, line, 0);
        std::ranges::transform(profile, line, profile.begin(), std::plus());
    }
    const auto meanOf = [](std::span<const double> values) {
        return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
    };
    const std::span<const double> all(profile);
    const std::size_t margin = (all.size() + 15) / 16;
    const double middle = meanOf(all.subspan(all.size() / 4, (all.size() + 1) / 2));
    return middle > 0 && std::min(meanOf(all.first(margin)), meanOf(all.last(margin))) > 1.03 * middle;
}

} // namespace

ScanFindings inspectScan(const MeasuredScan& scan, const ScanPlan& plan, const Progress& progress) {
    const ScanGeometry& geometry = plan.geometry;
    const Array sum = summedRows(scan, plan, progress);
    ScanFindings findings{.warnings = sinogramWarnings(sum, plan)};
    const double tangentPerColumn = geometry.tangentPerMm() * geometry.detector.pitchMm;
    if (const auto offset =
            plan.knowsAxis ? std::nullopt : findCenterOffset(sum, geometry.anglesDeg, tangentPerColumn)) {
        // The rows were turned about the middle column, which brings a tilted axis a little nearer to it.
        const double column = geometry.detector.axisColumn() + *offset / rotation(plan.tiltDeg).cos;
        if (column >= 0 && column <= static_cast<double>(geometry.detector.columnCount - 1)) {
            findings.axisColumn = roundedColumn(column);
        }
    }
    return findings;
}

std::vector<std::string> sinogramWarnings(const Array& sinogram, const ScanPlan& plan) {
    std::vector<std::string> warnings;
    if (!plan.correction.takesLogarithm && isBrightestAtTheEnds(sinogram)) {
        warnings.emplace_back(
            "the values are taken as attenuation, but they are highest at the detector's ends, like raw "
            "counts; give --flats, --air or --signal transmission");
    }
    if (const double spanDeg = coveredArcDeg(plan.geometry.anglesDeg).width();
        spanDeg < 200 && looksLikeFullTurn(sinogram)) {
        warnings.push_back(
            formatted("the angles span {:.0f} degrees, but the second half of the views mirrors the first, as "
                      "in a full turn; try --range 0:360",
                      spanDeg));
    }
    return warnings;
}

double roundedColumn(double column) {
    return std::round(100 * column) / 100;
}

} // namespace raysum
