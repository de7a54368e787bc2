#include "operations/reconstruction/MeasuredSinogram.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/compute/BlockPlan.h"
#include "io/ImageWriter.h"
#include "operations/display/Composite.h"
#include "operations/reconstruction/InspectScan.h"

namespace raysum {
namespace {

void requireOnlyScanOptions(const ProjectSettings& settings) {
    const ScanSettings& scan = settings.scan;
    const ProjectSettings taken{.source = settings.source,
                                .scan = {.rotationAxis = scan.rotationAxis,
                                         .detector = scan.detector,
                                         .beam = scan.beam,
                                         .slice = scan.slice,
                                         .allSlices = scan.allSlices,
                                         .angles = scan.angles,
                                         .artifacts = {scan.artifacts.photons, scan.artifacts.seed}},
                                .display = settings.display,
                                .measured = settings.measured,
                                .runtime = settings.runtime,
                                .output = settings.output};
    const std::vector<OptionText> allowed = formatOptions(Command::Sinogram, taken);
    for (const OptionText& option : formatOptions(Command::Sinogram, settings)) {
        if (!isGiven(allowed, option.name)) {
            throw UsageError(formatted("--{} is for a volume, and not for a measured scan", option.name));
        }
    }
    if (scan.allSlices && hasExtension(settings.output.path, ".png")) {
        throw UsageError("--all makes a stack of sinograms, which a .png cannot hold; use .npy, .tif or .nrrd");
    }
}

/// The axis matters only to a tilt, and to a file that states it.
ScanPlan planWithAxis(const MeasuredScan& scan, ScanSetup setup, const std::string& path, const JobContext& job) {
    ScanPlan plan = planScan(scan, setup);
    job.warnOfAll(plan.warnings);
    const bool statesAxis = keepsWorldPosition(path) || hasExtension(path, ".tif") || hasExtension(path, ".tiff");
    plan.knowsAxis = plan.knowsAxis || (!statesAxis && plan.tiltDeg == 0);
    const ScanFindings findings = inspectScan(scan, plan, job.step("Inspecting the scan"));
    job.warnOfAll(findings.warnings);
    if (!plan.knowsAxis && !findings.axisColumn) {
        job.warn("the rotation axis cannot be found, so it is taken to be in the middle; --axis-column gives it");
    }
    setup.measured.axisColumn = findings.axisColumn;
    return findings.axisColumn ? planScan(scan, setup) : plan;
}

ImageMetadata sinogramMetadataOf(const ScanPlan& plan) {
    const ScanGeometry& geometry = plan.geometry;
    const bool isKnown = plan.grid.spacingKnown.x;
    return {.geometry = {.spacingMm = {geometry.detector.pitchMm, 1, geometry.sliceSpacingMm()},
                         .spacingKnown = {isKnown, false, isKnown}},
            .sinogram = SinogramMetadata{.anglesDeg = geometry.anglesDeg,
                                         .centerOffset = geometry.detector.centerOffset,
                                         .pitchMm = geometry.detector.pitchMm,
                                         .beam = geometry.beam.kind,
                                         .sourceMm = geometry.beam.sourceMm,
                                         .detectorMm = geometry.beam.detectorMm,
                                         .mode = ProjectionMode::Integral,
                                         .background = plan.background,
                                         .nu = geometry.plane.nu,
                                         .nv = geometry.plane.nv,
                                         .suMm = geometry.plane.suMm,
                                         .svMm = geometry.plane.svMm,
                                         .spacingKnown = isKnown}};
}

} // namespace

WrittenImage writeMeasuredSinogram(const ProjectSettings& settings, const JobContext& job) {
    if (!settings.measured.isProjections && settings.measured.flatsPath.empty()) {
        throw UsageError(
            formatted("--{} needs --projections", formatOptions(Command::Sinogram, settings.measured).front().name));
    }
    requireOnlyScanOptions(settings);
    requireOneAxisOption(settings.source, settings.measured, settings.scan.detector.centerOffset.has_value());
    const std::string& path = settings.output.path;
    const ScanSetup setup{settings.source, settings.measured, settings.scan};
    const MeasuredScan scan(setup, job.backend, job.step("Opening"));
    const ScanInfo& info = scan.info();
    const std::int64_t row = settings.scan.slice.value_or(info.rowCount / 2);
    if (row >= info.rowCount) {
        throw UsageError(
            formatted("--slice {} lies outside {}, which has {} rows (counted from 0)", row, info.name, info.rowCount));
    }
    const ScanPlan plan = planWithAxis(scan, setup, path, job);
    const IndexRange rows = settings.scan.allSlices ? IndexRange{0, info.rowCount} : IndexRange{row, row + 1};
    const auto shapeFor = [&](IndexRange some) {
        return settings.scan.allSlices ? Shape{some.count(), info.viewCount, info.columnCount}
                                       : Shape{info.viewCount, info.columnCount};
    };

    ComputeContext context(job.backend, job.warn);
    const Progress progress = job.step("Correcting");
    const auto produce = [&](const ChunkedImage::Take& take) {
        for (const IndexRange& some :
             splitRange(rows, itemsWithin(1 << 25, info.viewCount * info.columnCount, rows.count()))) {
            progress(static_cast<double>(some.begin - rows.begin) / static_cast<double>(rows.count()));
            const Sinograms stored = scan.read(plan.storedRowsFor(some), ignoreProgress);
            Array values;
            context.run([&](Backend& backend) {
                values = plan.preprocess(backend, stored, some, ignoreProgress).values->values();
            });
            take(values.reshaped(shapeFor(some)));
        }
    };
    if (hasExtension(path, ".png")) {
        produce([&](const Array& sinogram) {
            saveSlicePicture(path, Volume(sinogram), settings.display,
                             invocationOf(Command::Sinogram, settings.source.path, settings));
        });
    } else {
        writeImage(path, {shapeFor(rows), ScalarType::Float32, produce}, sinogramMetadataOf(plan));
    }
    return {context.backend().kind(), shapeFor(rows), ScalarType::Float32};
}

} // namespace raysum
