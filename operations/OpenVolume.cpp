#include "operations/OpenVolume.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/binning/BinningPlan.h"
#include "core/compute/FreeMemory.h"
#include "core/phantoms/Phantoms.h"
#include "io/Pyramid.h"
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
    if (source.removesTable) {
        throw UsageError("--remove-table needs a CT, not a list of points");
    }
    if (source.frame != 0 || source.channel.value_or(0) != 0 || source.time.value_or(0) != 0 ||
        source.series.value_or(0) != 0 || !source.dataset.empty()) {
        throw UsageError("a list of points has no other --frame, --channel, --time, --series or --dataset");
    }
    requireLevel(source.level.value_or(0), 1);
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

/// What is left is for a mask, a masked copy, the next frame and the images.
double roomToViewBytes() {
    return static_cast<double>(freeMemoryBytes()) / 4;
}

/// The coarsest level serves where none is small enough, downsampled if it must be.
SourceSettings atLevelThatFits(const SourceSettings& source, Levels levels, ScalarType type) {
    if (const std::optional<int> level = finestLevelWithin(source, levels, mostVoxelsToView(type))) {
        return atLevel(source, levels, *level);
    }
    SourceSettings coarsest = atLevel(source, levels, static_cast<int>(levels.size() - 1));
    const auto voxels = static_cast<double>(elementCount(shapeOf(openedGeometry(levels.back(), coarsest).size)));
    const double room = std::max(roomToViewBytes(), 1e6);
    if (voxels * static_cast<double>(bytesPerValue(type)) > room) {
        // A thin volume shrinks along two axes only.
        coarsest.downsample =
            std::clamp(static_cast<int>(std::ceil(std::sqrt(voxels * sizeof(float) / room))), 2, 4096);
    }
    return coarsest;
}

} // namespace

double mostVoxelsToView(ScalarType type) {
    constexpr double quickBytes = 1 << 30;
    return std::min(roomToViewBytes(), quickBytes) / static_cast<double>(bytesPerValue(type));
}

OpenedVolume openLevelThatFits(SourceSettings& source, const BackendChoice& choice, const Progress& progress) {
    if (source.level || source.downsample > 1 || needsMoreThanLoading(source) || isPhantom(source.path)) {
        return openVolume(source, choice, progress);
    }
    const Progress reading = partOf(progress, {0.1, 1});
    SourceSettings headerOnly = source;
    headerOnly.removesTable = false;
    VolumeLoader finest(headerOnly, partOf(progress, {0, 0.1}));
    const std::vector<ImageGeometry> levels = finest.report().levels;
    if (levels.size() > 1) {
        source = atLevelThatFits(source, levels, finest.type());
    }
    if (source.level.value_or(0) == 0) {
        return source.removesTable ? openVolume(source, choice, reading) : readVolume(finest, choice, reading);
    }
    OpenedVolume opened = openVolume(source, choice, reading);
    const Size3 shown = opened.volume.size();
    opened.report.warnings.push_back(formatted(
        "this is level {} of the pyramid, the finest that fits: {}×{}×{} voxels in place of {}×{}×{}. To see "
        "a part in more detail, press B, drag a box and choose Tools > Crop to Box",
        source.level.value_or(0), shown.x, shown.y, shown.z, finest.size().x, finest.size().y, finest.size().z));
    return opened;
}

OpenedVolume redrawn(OpenedVolume opened, const Drawing& drawing) {
    const Volume plain = opened.withoutDrawing.value_or(opened.volume);
    opened.volume = drawing.empty() ? plain : withDrawing(plain, drawing);
    opened.withoutDrawing = drawing.empty() ? std::nullopt : std::optional(plain);
    opened.onGpu.reset();
    return opened;
}

OpenedVolume openVolume(const SourceSettings& source, const BackendChoice& choice, const Progress& progress) {
    if (!source.drawing.empty()) {
        SourceSettings plain = source;
        plain.drawing.clear();
        return redrawn(openVolume(plain, choice, progress), source.drawing);
    }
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

bool needsMoreThanLoading(const SourceSettings& source) {
    return source.bin > 1 || source.gridSize || source.gridOrigin || isPointList(source) || !source.drawing.empty();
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
