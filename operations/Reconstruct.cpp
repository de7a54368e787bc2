#include "operations/Reconstruct.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/reconstruction/AngleWeights.h"
#include "io/ImageWriter.h"
#include "operations/OutputPath.h"
#include "operations/display/Composite.h"
#include "operations/reconstruction/InspectScan.h"
#include "operations/reconstruction/SavedSinograms.h"

namespace raysum {
namespace {

void requireNoScanOptions(const ReconstructSettings& settings) {
    ReconstructSettings ofScan{.acquisition = {.rotationAxis = settings.acquisition.rotationAxis,
                                               .beam = settings.acquisition.beam,
                                               .artifacts = settings.acquisition.artifacts},
                               .measured = settings.measured};
    ofScan.measured.axisColumn.reset();
    ofScan.measured.asksForSearch = false;
    ofScan.measured.rings = Rings::None;
    if (const std::vector<OptionText> given = formatOptions(Command::Reconstruct, ofScan); !given.empty()) {
        throw UsageError(formatted(
            "--{} needs --projections, which says that the source is a scan [angle, row, column]", given.front().name));
    }
}

void warnOfMissingRays(const ScanGeometry& geometry, const JobContext& job) {
    if (const std::string warning = missingRaysWarning(geometry); !warning.empty()) {
        job.warn(warning);
    }
}

ScanSetup scanSetupOf(const ReconstructSettings& settings) {
    const AcquisitionSettings& acquisition = settings.acquisition;
    if (settings.slices.spacingMm) {
        throw UsageError("a scan's voxels are as wide as its pixels at the axis; give --pitch in place of --spacing");
    }
    ScanSetup setup{settings.source,
                    settings.measured,
                    {.rotationAxis = acquisition.rotationAxis,
                     .detector = {acquisition.columnCount, acquisition.pitchMm,
                                  acquisition.center ? acquisition.center->offset : std::nullopt},
                     .beam = acquisition.beam,
                     .angles = acquisition.angles,
                     .artifacts = acquisition.artifacts},
                    settings.slices.size};
    setup.measured.asksForSearch = setup.measured.asksForSearch || (acquisition.center && !acquisition.center->offset);
    return setup;
}

VolumeJob openMeasured(const ReconstructSettings& settings, const JobContext& job, bool& foundAxis) {
    ScanSetup setup = scanSetupOf(settings);
    const auto scan = std::make_shared<const MeasuredScan>(setup, job.backend, job.step("Opening"));
    ScanPlan plan = planScan(*scan, setup);
    job.warnOfAll(plan.warnings);
    const ScanFindings findings = inspectScan(*scan, plan, job.step("Inspecting the scan"));
    job.warnOfAll(findings.warnings);
    foundAxis = findings.axisColumn.has_value();
    if (foundAxis) {
        setup.measured.axisColumn = findings.axisColumn;
        plan = planScan(*scan, setup);
    } else if (!plan.knowsAxis) {
        // A tilt series is aligned on its middle.
        if (setup.measured.asksForSearch || coveredArcDeg(plan.geometry.anglesDeg).width() >= 170) {
            throw Error(formatted("the rotation axis of {} cannot be found; give its column with --axis-column",
                                  scan->info().name));
        }
        job.warn(
            "less than half a turn does not show the axis, so it is taken to be in the middle; --axis-column gives it");
    }
    plan.warnings.clear();
    return {.plan = plan,
            .read = [scan](IndexRange rows, const Progress& progress) { return scan->read(rows, progress); }};
}

} // namespace

WrittenReconstruction writeReconstruction(const ReconstructSettings& settings, const JobContext& job) {
    const std::string& path = settings.output.path;
    requireOneAxisOption(settings.source, settings.measured, settings.acquisition.center.has_value());
    WrittenReconstruction written{.isScan = isTakenAsScan(settings.source, settings.measured)};
    if (!written.isScan) {
        requireNoScanOptions(settings);
        written.foundAxis = settings.measured.asksForSearch || settings.acquisition.center == CenterOfRotation();
    }
    VolumeJob volume =
        written.isScan ? openMeasured(settings, job, written.foundAxis) : openSavedSinograms(settings, job);
    volume.filter = settings.slices.filter;
    volume.method = settings.slices.method;
    job.warnOfAll(volume.plan.warnings);

    ScanGeometry& geometry = volume.plan.geometry;
    warnOfMissingRays(geometry, job);
    const IndexRange slices = geometry.slices = settings.slices.range.value_or(geometry.slices);
    if (slices.end > geometry.rowCount) {
        throw UsageError(formatted("--slices {}:{} lies outside the {} slices that there are (counted from 0)",
                                   slices.begin, slices.end, geometry.rowCount));
    }
    if (hasExtension(path, ".png") && slices.count() > 1) {
        throw UsageError(formatted("a .png cannot hold {} slices; pick one with --slices, or use .npy, .tif or .nrrd",
                                   slices.count()));
    }
    ImageGeometry grid = volume.plan.grid;
    if (slices.count() < grid.size.z) {
        grid = grid.cropped({{0, grid.size.x}, {0, grid.size.y}, slices});
    }
    const bool isStack = written.isScan || geometry.rowCount > 1;
    const Shape shape = isStack ? shapeOf(grid.size) : Shape{grid.size.y, grid.size.x};
    requireRoomForImage(path, shape, ScalarType::Float32);

    ComputeContext context(job.backend, job.warn);
    const auto produce = [&, progress = job.step("Reconstructing")](const ChunkedImage::Take& take) {
        volume.take = [&](const Array& voxels) { take(isStack ? voxels : voxels.reshaped(shape)); };
        const ResidualNorms norms = reconstructVolume(volume, context, progress);
        written.residual =
            volume.method.kind == ReconstructionMethod::Sirt ? std::optional(norms.relative()) : std::nullopt;
    };
    if (hasExtension(path, ".png")) {
        Array slice;
        produce([&](const Array& made) { slice = made; });
        saveSlicePicture(path, Volume(slice, {grid}), settings.display,
                         invocationOf(Command::Reconstruct, settings.source.path, settings));
    } else {
        writeImage(path, {shape, ScalarType::Float32, produce}, {grid});
    }
    written.image = {context.backend().kind(), shape, ScalarType::Float32};
    written.detector = geometry.detector;
    return written;
}

} // namespace raysum
