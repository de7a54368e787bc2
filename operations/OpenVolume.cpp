#include "operations/OpenVolume.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/compute/FreeMemory.h"
#include "io/LoadVolume.h"
#include "io/VolumeLoader.h"
#include "io/formats/points/PointFile.h"
#include "io/support/ErrorContext.h"
#include "io/support/bytes/Files.h"

namespace raysum {
namespace {

constexpr Interval reading{0, 0.7};
constexpr Interval sending{0.7, 1};

OpenedSource opened(BinningPlan plan, const BackendChoice& choice, const Progress& progress) {
    plan.job.freeBytes = freeMemoryBytes();
    BinningResult done = runBinning(plan, choice, partOf(progress, sending));
    return {.volume = std::move(done.volume), .backend = done.backend};
}

BinningPlan griddingOf(SourceSettings source, bool picksSpacing, const Progress& progress) {
    if (source.downsample > 1) {
        throw UsageError("--downsample does not apply to a list of points; use --bin");
    }
    if (source.frame != 0 || source.series.value_or(0) != 0 || !source.dataset.empty()) {
        throw UsageError("a list of points has no other --frame, --series or --dataset");
    }
    PointList points = readPointList(source.path, progress);
    if (picksSpacing && !source.gridSize && !source.spacingMm) {
        source.spacingMm = viewingSpacing(points);
        if (const auto& spacing = source.spacingMm) {
            points.warnings.push_back(formatted("the points are gridded at a spacing of {:g},{:g},{:g} in their own "
                                                "units, to suit their extent; --spacing sets another",
                                                spacing->x, spacing->y, spacing->z));
        }
    }
    return planGrid(points, source);
}

OpenedSource openPoints(const SourceSettings& source, bool picksSpacing, const BackendChoice& choice,
                        const Progress& progress) {
    try {
        FileChangeDetector stamps;
        stamps.add(pathFromUtf8(source.path));
        BinningPlan plan = griddingOf(source, picksSpacing, partOf(progress, reading));
        stamps.requireUnchanged();
        OpenedSource grid = opened(std::move(plan), choice, progress);
        grid.stamps = stamps;
        if (const auto& binningCounts = grid.volume.binningCounts;
            binningCounts && binningCounts->outside > 0 && !source.crop) {
            grid.volume.warnings.push_back(
                formatted("points left out because they lie outside the grid: {}", binningCounts->outside));
        }
        return grid;
    } catch (...) {
        rethrowWithContext(source.path);
    }
}

OpenedSource openBinned(const SourceSettings& source, const BackendChoice& choice, const Progress& progress) {
    const StampedVolume whole = loadStamped(source, partOf(progress, reading));
    OpenedSource binned = opened(planBinning(whole.volume, source.bin, source.collisions), choice, progress);
    binned.stamps = whole.stamps;
    return binned;
}

} // namespace

OpenedSource openSource(const SourceSettings& source, const BackendChoice& choice, const Progress& progress) {
    if (isPointList(source)) {
        return openPoints(source, true, choice, progress);
    }
    if (source.gridSize || source.gridOrigin) {
        throw UsageError(formatted("--grid-size and --grid-origin apply to lists of points, not to {}", source.path));
    }
    if (source.bin > 1) {
        return openBinned(source, choice, progress);
    }
    const SliceReadyCallback upload = choice.expectVolume();
    const StampedVolume whole = loadStamped(source, progress, upload);
    return {.volume = whole.volume, .upload = upload, .stamps = whole.stamps};
}

bool needsBinning(const SourceSettings& source) {
    return source.bin > 1 || source.gridSize || source.gridOrigin || isPointList(source);
}

OpenedSource openGrid(const SourceSettings& source, const BackendChoice& choice, const Progress& progress) {
    return openPoints(source, false, choice, progress);
}

OpenedSource openRemapped(const SourceSettings& source, std::span<const double> matrix, const BackendChoice& choice,
                          const Progress& progress) {
    if (isPointList(source)) {
        throw UsageError(formatted("remap takes a volume; make one of {} with grid", source.path));
    }
    if (matrix.empty()) {
        return openBinned(source, choice, progress);
    }
    const Volume volume = loadVolume(source, partOf(progress, reading));
    return opened(planRemap(volume, matrix, source.gridSize.value_or(volume.size()), source.collisions), choice,
                  progress);
}

} // namespace raysum
