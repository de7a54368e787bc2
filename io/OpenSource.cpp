#include "io/OpenSource.h"

#include "core/Error.h"
#include "core/Formatted.h"
#include "core/work/FreeMemory.h"
#include "io/LoadVolume.h"
#include "io/VolumeSource.h"
#include "io/points/PointFile.h"
#include "io/reading/NamedErrors.h"
#include "io/reading/bytes/Files.h"

namespace raysum {
namespace {

constexpr Interval reading{0, 0.7};
constexpr Interval sending{0.7, 1};

OpenedSource opened(Regridding regridding, const BackendChoice& choice, const Progress& progress) {
    regridding.job.freeBytes = freeMemoryBytes();
    Regridded done = regrid(regridding, choice, partOf(progress, sending));
    return {.volume = std::move(done.volume), .backend = done.backend};
}

Regridding griddingOf(SourceOptions source, bool picksSpacing, const Progress& progress) {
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
    return gridding(points, source);
}

OpenedSource openPoints(const SourceOptions& source, bool picksSpacing, const BackendChoice& choice,
                        const Progress& progress) {
    try {
        FileStamps stamps;
        stamps.add(pathFromUtf8(source.path));
        Regridding regridding = griddingOf(source, picksSpacing, partOf(progress, reading));
        stamps.requireUnchanged();
        OpenedSource grid = opened(std::move(regridding), choice, progress);
        grid.stamps = stamps;
        if (const auto& placement = grid.volume.placement; placement && placement->outside > 0 && !source.crop) {
            grid.volume.warnings.push_back(
                formatted("points left out because they lie outside the grid: {}", placement->outside));
        }
        return grid;
    } catch (...) {
        rethrowNaming(source.path);
    }
}

OpenedSource openBinned(const SourceOptions& source, const BackendChoice& choice, const Progress& progress) {
    const StampedVolume whole = loadStamped(source, partOf(progress, reading));
    OpenedSource binned = opened(binning(whole.volume, source.bin, source.collisions), choice, progress);
    binned.stamps = whole.stamps;
    return binned;
}

} // namespace

OpenedSource openSource(const SourceOptions& source, const BackendChoice& choice, const Progress& progress) {
    if (isPointList(source)) {
        return openPoints(source, true, choice, progress);
    }
    if (source.gridSize || source.gridOrigin) {
        throw UsageError(formatted("--grid-size and --grid-origin apply to lists of points, not to {}", source.path));
    }
    if (source.bin > 1) {
        return openBinned(source, choice, progress);
    }
    const SliceObserver upload = choice.expectVolume();
    const StampedVolume whole = loadStamped(source, progress, upload);
    return {.volume = whole.volume, .upload = upload, .stamps = whole.stamps};
}

bool needsRegridding(const SourceOptions& source) {
    return source.bin > 1 || source.gridSize || source.gridOrigin || isPointList(source);
}

OpenedSource openGrid(const SourceOptions& source, const BackendChoice& choice, const Progress& progress) {
    return openPoints(source, false, choice, progress);
}

OpenedSource openRemapped(const SourceOptions& source, std::span<const double> matrix, const BackendChoice& choice,
                          const Progress& progress) {
    if (isPointList(source)) {
        throw UsageError(formatted("remap takes a volume; make one of {} with grid", source.path));
    }
    if (matrix.empty()) {
        return openBinned(source, choice, progress);
    }
    const Volume volume = loadVolume(source, partOf(progress, reading));
    return opened(remapping(volume, matrix, source.gridSize.value_or(volume.size()), source.collisions), choice,
                  progress);
}

} // namespace raysum
