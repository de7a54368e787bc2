#include "operations/OpenVolume.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/binning/BinningPlan.h"
#include "core/compute/FreeMemory.h"
#include "io/VolumeLoader.h"
#include "io/formats/points/PointFile.h"
#include "io/support/ErrorContext.h"
#include "io/support/bytes/Files.h"

namespace raysum {
namespace {

constexpr Interval readingShare{0, 0.7};

/// Uploads the slices that `read` tells of, while it reads the next ones.
OpenedVolume readAndUpload(const BackendChoice& choice,
                           const std::function<LoadedVolume(const SliceReadyCallback&)>& read) {
    const std::unique_ptr<VolumeUpload> upload = choice.gpu ? choice.gpu->beginUpload() : nullptr;
    LoadedVolume loaded =
        read(upload ? SliceReadyCallback(std::bind_front(&VolumeUpload::addSlices, upload.get())) : nullptr);
    ImagePtr onGpu = upload ? upload->finish(loaded.volume.voxels) : nullptr;
    return {std::move(loaded.volume), std::move(loaded.report), std::move(onGpu)};
}

OpenedVolume runBinning(BinningPlan plan, LoadReport report, const BackendChoice& choice, const Progress& whole) {
    const Progress progress = partOf(whole, {readingShare.high, 1});
    plan.job.freeBytes = freeMemoryBytes();
    OpenedVolume opened{.report = std::move(report)};
    std::vector<std::string>& warnings = opened.report.warnings;
    ComputeContext(choice, [&](const std::string& warning) { warnings.push_back(warning); }).run([&](Backend& backend) {
        const BinningResult result =
            backend.bin(plan.job, *backend.upload(plan.job.values, partOf(progress, {0, 0.1})),
                        *backend.upload(plan.job.positions, ignoreProgress), partOf(progress, {0.1, 1}));
        const ImagePtr prepared = backend.prepareVolume(result.voxels, ignoreProgress);
        opened.volume = Volume(prepared->values(), plan.result);
        // One that has found no room may find it once the volume before it is closed.
        opened.onGpu = prepared->memory() == MemorySpace::Device ? prepared : nullptr;
        opened.binnedOn = backend.kind();
        opened.report.binningCounts = result.counts;
        warnings.insert(warnings.end(), result.warnings.begin(), result.warnings.end());
    });
    return opened;
}

OpenedVolume gridPoints(const SourceSettings& source, bool picksSpacing, const BackendChoice& choice,
                        const Progress& progress) {
    if (source.downsample > 1) {
        throw UsageError("--downsample does not apply to a list of points; use --bin");
    }
    if (source.frame != 0 || source.series.value_or(0) != 0 || !source.dataset.empty()) {
        throw UsageError("a list of points has no other --frame, --series or --dataset");
    }
    LoadReport report;
    report.files.add(pathFromUtf8(source.path));
    const PointList points = readPointList(source.path, partOf(progress, readingShare));
    report.files.requireUnchanged();
    report.warnings = points.warnings;

    PointGrid grid{source.gridSize, source.gridOrigin, source.spacingMm, source.crop, source.bin};
    if (picksSpacing && !grid.size && !grid.spacing) {
        grid.spacing = viewingSpacing(points);
        if (grid.spacing) {
            report.warnings.push_back(formatted("the points are gridded at a spacing of {:g},{:g},{:g} in their own "
                                                "units, to suit their extent; --spacing sets another",
                                                grid.spacing->x, grid.spacing->y, grid.spacing->z));
        }
    }
    const BinningPlan plan = planGrid(points, grid, source.collisions);
    report.stored = plan.uncropped;
    for (const Axis axis : allAxes) {
        report.spacingUnitMm[axis] = points.unitMm[axis].value_or(1);
    }
    OpenedVolume opened = runBinning(plan, std::move(report), choice, progress);
    opened.isPointList = true;
    if (const std::int64_t outside = opened.report.binningCounts->outside; outside > 0 && !source.crop) {
        opened.report.warnings.push_back(formatted("points left out because they lie outside the grid: {}", outside));
    }
    return opened;
}

OpenedVolume openPoints(const SourceSettings& source, bool picksSpacing, const BackendChoice& choice,
                        const Progress& progress) {
    try {
        return gridPoints(source, picksSpacing, choice, progress);
    } catch (...) {
        rethrowWithContext(source.path);
    }
}

} // namespace

OpenedVolume openVolume(const SourceSettings& source, const BackendChoice& choice, const Progress& progress) {
    if (isPointList(source)) {
        return openPoints(source, true, choice, progress);
    }
    if (source.gridSize || source.gridOrigin) {
        throw UsageError(formatted("--grid-size and --grid-origin apply to lists of points, not to {}", source.path));
    }
    if (source.bin > 1) {
        return openRemapped(source, {}, choice, progress);
    }
    return readAndUpload(choice, [&](const SliceReadyCallback& ready) { return loadVolume(source, progress, ready); });
}

bool needsBinning(const SourceSettings& source) {
    return source.bin > 1 || source.gridSize || source.gridOrigin || isPointList(source);
}

OpenedVolume readVolume(VolumeLoader& loader, const BackendChoice& choice, const Progress& progress) {
    return readAndUpload(choice, [&](const SliceReadyCallback& ready) {
        return LoadedVolume{loader.read({0, loader.size().z}, progress, ready), loader.report()};
    });
}

OpenedVolume openGrid(const SourceSettings& source, const BackendChoice& choice, const Progress& progress) {
    return openPoints(source, false, choice, progress);
}

OpenedVolume openRemapped(const SourceSettings& source, std::span<const double> matrix, const BackendChoice& choice,
                          const Progress& progress) {
    if (isPointList(source)) {
        throw UsageError(formatted("remap takes a volume; make one of {} with grid", source.path));
    }
    const auto [volume, report] = loadVolume(source, partOf(progress, readingShare));
    return runBinning(matrix.empty()
                          ? planBinning(volume, source.bin, source.collisions)
                          : planRemap(volume, matrix, source.gridSize.value_or(volume.size()), source.collisions),
                      report, choice, progress);
}

} // namespace raysum
