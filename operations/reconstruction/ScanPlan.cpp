#include "operations/reconstruction/ScanPlan.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/phantoms/Phantoms.h"
#include "core/reconstruction/AngleWeights.h"

#include <numbers>

namespace raysum {
namespace {

double spanOfAngles(std::span<const double> anglesDeg) {
    const auto [least, most] = std::ranges::minmax(anglesDeg);
    return most - least;
}

void planAngles(ScanPlan& plan, const ScanInfo& info, const AngleSettings& angles) {
    const std::vector<double>& anglesDeg = plan.geometry.anglesDeg =
        anglesOfViews(angles, info.viewCount, info.anglesDeg, info.name, "projections");
    if (const auto* even = std::get_if<EvenAngles>(&angles); even != nullptr && !even->rangeDeg && !info.anglesDeg) {
        plan.warnings.push_back(formatted(
            "{} states no angles, so they are taken as 0:180; --range or --angle-file gives others", info.name));
    }
    if (info.viewCount > 1 && spanOfAngles(anglesDeg) == 0) {
        throw Error(
            formatted("all projections of {} are at {:g} degrees; give their angles with --range or --angle-file",
                      info.name, anglesDeg.front()));
    }
    if (const std::string warning = radiansWarning(anglesDeg); !warning.empty()) {
        // So close to half a turn or a full one, it is no coincidence.
        if (const double halfTurns = spanOfAngles(anglesDeg) / std::numbers::pi;
            halfTurns > 0.5 && std::abs(halfTurns / std::round(halfTurns) - 1) < 0.05) {
            throw UsageError(warning);
        }
        plan.warnings.push_back(warning);
    }
}

Beam beamOf(const BeamSettings& given, const ScanInfo& info) {
    const bool isStated = info.sinogram && info.sinogram->beam != BeamKind::Parallel;
    if (given.kind == BeamKind::Parallel && !isStated) {
        return {};
    }
    if (!isStated && (!given.sourceDistanceMm || !given.detectorDistanceMm)) {
        throw UsageError("a measured fan or cone needs both --source-distance and --detector-distance, from the axis");
    }
    return {given.kind == BeamKind::Parallel ? info.sinogram->beam : given.kind,
            given.sourceDistanceMm.value_or(isStated ? info.sinogram->sourceMm : 0),
            given.detectorDistanceMm.value_or(isStated ? info.sinogram->detectorMm : 0)};
}

void planAxis(ScanPlan& plan, const ScanInfo& info, const ScanSetup& setup) {
    const MeasuredSettings& measured = setup.measured;
    Detector& detector = plan.geometry.detector;
    // A phantom's --centre moves its true axis, which is then searched for like any other.
    const bool isSimulated = isPhantom(setup.source.path);
    plan.knowsAxis = true;
    if (const auto last = static_cast<double>(info.columnCount - 1); measured.axisColumn) {
        if (*measured.axisColumn < -0.5 || *measured.axisColumn > last + 0.5) {
            throw UsageError(formatted("--axis-column {:g} lies outside {}, which has {} columns (counted from 0)",
                                       *measured.axisColumn, info.name, info.columnCount));
        }
        detector.centerOffset = *measured.axisColumn - last / 2;
    } else if (!isSimulated && !measured.asksForSearch && setup.scanner.detector.centerOffset) {
        detector.centerOffset = *setup.scanner.detector.centerOffset;
        if (const std::string warning = centerWarning(plan.geometry); !warning.empty()) {
            plan.warnings.push_back(warning);
        }
    } else if (!isSimulated && !measured.asksForSearch && info.sinogram) {
        detector.centerOffset = info.sinogram->centerOffset;
    } else {
        plan.knowsAxis = false;
    }
    constexpr double steepestDeg = 45;
    if (std::abs(measured.axisTiltDeg) > steepestDeg) {
        throw UsageError(
            "--axis-tilt takes at most 45 degrees; --about x is for an axis that runs across the pictures");
    }
    plan.tiltDeg = measured.axisTiltDeg;
}

/// A full turn with the axis in the first or last third of the columns sees a field that is wider than the detector.
std::int64_t defaultScanSide(const ScanGeometry& geometry) {
    const auto count = static_cast<double>(geometry.detector.columnCount);
    const double offset = std::abs(geometry.detector.centerOffset);
    const bool isWidened = offset > count / 6 && coveredArcDeg(geometry.anglesDeg).width() >= 345;
    return std::llround(std::ceil(isWidened ? count + 2 * offset : count));
}

} // namespace

IndexRange ScanPlan::storedRowsFor(IndexRange rows) const {
    const IndexRange corrected = tiltDeg != 0 ? AxisTilt(geometry, tiltDeg).rowsFor(rows) : rows;
    const std::int64_t margin = correction.fillsGaps ? 1 : 0;
    return {std::max<std::int64_t>(corrected.begin - margin, 0), std::min(corrected.end + margin, geometry.rowCount)};
}

Sinograms ScanPlan::preprocess(Backend& backend, const Sinograms& stored, IndexRange rows,
                               const Progress& progress) const {
    Reconstructor& steps = backend.reconstructor();
    const AxisTilt tilt(geometry, tiltDeg);
    Sinograms integrals = steps.correct(stored, tiltDeg != 0 ? tilt.rowsFor(rows) : rows, correction);
    if (rings) { // Before the turn, while a stripe still lies in one column.
        integrals = steps.removeRings(integrals, *rings, progress);
    }
    return tiltDeg != 0 ? steps.correctTilt(integrals, rows, tilt) : integrals;
}

ScanPlan planScan(const MeasuredScan& scan, const ScanSetup& setup) {
    const ScanInfo& info = scan.info();
    const DetectorSettings& given = setup.scanner.detector;
    if (given.columnCount && given.columnCount != info.columnCount) {
        throw UsageError(
            formatted("{} has {} columns, but --bins gives {}", info.name, info.columnCount, *given.columnCount));
    }
    ScanPlan plan{.correction = scan.correction(), .warnings = info.warnings};
    ScanGeometry& geometry = plan.geometry;
    planAngles(plan, info, setup.scanner.angles);
    geometry.beam = beamOf(setup.scanner.beam, info);
    geometry.detector = {info.columnCount, given.pitchMm.value_or(info.pitchMm.value_or(1))};
    geometry.rowCount = info.rowCount;
    geometry.rowPitchMm =
        geometry.detector.pitchMm * (info.pitchMm && info.rowPitchMm ? *info.rowPitchMm / *info.pitchMm : 1);
    geometry.slices = {0, info.rowCount};
    planAxis(plan, info, setup);

    const bool knowsPitch = given.pitchMm || info.pitchMm;
    if (geometry.diverges() && !knowsPitch) {
        plan.warnings.push_back(formatted(
            "{} states no pixel size, so the beam's angle is that for 1 mm; --pitch gives another", info.name));
    }
    const std::int64_t side = setup.size.value_or(defaultScanSide(geometry));
    const double voxelMm = geometry.pitchAtAxisMm();
    geometry.plane = {side, side, voxelMm, voxelMm};
    requireSourceOutside(geometry);
    plan.grid = {.size = {side, side, info.rowCount},
                 .spacingMm = {voxelMm, voxelMm, geometry.sliceSpacingMm()},
                 .spacingKnown = {knowsPitch, knowsPitch, knowsPitch}};
    if (setup.measured.rings == Rings::Auto) {
        plan.rings = RingRemoval::forDetector(info.columnCount);
    }
    if (info.sinogram && !plan.correction.takesLogarithm) {
        plan.background = static_cast<float>(info.sinogram->background);
    }
    return plan;
}

std::vector<double> anglesOfViews(const AngleSettings& angles, std::int64_t viewCount,
                                  const std::optional<std::vector<double>>& stated, const std::string& name,
                                  std::string_view noun) {
    const auto* even = std::get_if<EvenAngles>(&angles);
    const std::vector<double> anglesDeg = anglesDegOf(angles, viewCount);
    if (std::ssize(anglesDeg) != viewCount) {
        throw UsageError(formatted("{} has {} {}, but {} gives {} angles; it takes one for each", name, viewCount, noun,
                                   even != nullptr ? "--angles" : "--angle-file or --angle-list", anglesDeg.size()));
    }
    return stated && even != nullptr && !even->rangeDeg ? *stated : anglesDeg;
}

std::string radiansWarning(std::span<const double> anglesDeg) {
    const double span = spanOfAngles(anglesDeg);
    if (anglesDeg.size() < 8 || span == 0 || span > 6.6) {
        return {};
    }
    return formatted("the angles span only {:.4g} degrees, so they look like radians; give degrees, or head the angle "
                     "file's column with the word radians",
                     span);
}

std::string centerWarning(const ScanGeometry& geometry) {
    const double offset = geometry.detector.centerOffset;
    const auto count = static_cast<double>(geometry.detector.columnCount);
    const std::string advice = formatted("--centre counts from the middle of the {:g} columns, and {:g} looks like a "
                                         "column; --axis-column takes one",
                                         count, offset);
    if (offset > count / 2 && offset < count) {
        throw UsageError(advice);
    }
    // Even an offset scan needs some overlap, and a half turn has no use for an axis that far out.
    return offset > count * (isOffsetScan(geometry) ? 0.47 : 0.33) && offset < count ? advice : std::string();
}

std::string missingRaysWarning(const ScanGeometry& geometry) {
    const double half = static_cast<double>(geometry.detector.columnCount) / 2;
    const double offset = std::abs(geometry.detector.centerOffset);
    if (offset <= half / 3 || offset >= half || coveredArcDeg(geometry.anglesDeg).width() >= 345) {
        return {};
    }
    return formatted("the axis lies {:.0f} columns from the detector's end, and a sample that is further from the axis "
                     "than that needs a full turn",
                     half - offset);
}

void requireSourceOutside(const ScanGeometry& geometry) {
    if (geometry.diverges() && geometry.radiusMm() > 0.95 * geometry.beam.sourceMm) {
        throw UsageError(
            formatted("the slice reaches {:.4g} mm from the axis, and the source is only {:g} mm away; check "
                      "--pitch and --source-distance, or give a smaller --size",
                      geometry.radiusMm(), geometry.beam.sourceMm));
    }
}

} // namespace raysum
