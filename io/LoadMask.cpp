#include "io/LoadMask.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/binning/BinningPlan.h"
#include "core/compute/BlockPlan.h"
#include "core/compute/FreeMemory.h"
#include "core/compute/HostImage.h"
#include "core/cpu/CpuBackend.h"
#include "io/LoadVolume.h"
#include "io/VolumeLoader.h"
#include "io/formats/points/PointFile.h"
#include "io/support/ErrorContext.h"
#include "io/support/MaskResampler.h"

namespace raysum {
namespace {

using Warnings = std::vector<std::string>;

Volume binOnCpu(BinningPlan plan, const Progress& progress, Warnings& warnings) {
    plan.job.freeBytes = freeMemoryBytes();
    const BinningResult result =
        CpuBackend().bin(plan.job, HostImage(plan.job.values), HostImage(plan.job.positions), progress);
    warnings.insert(warnings.end(), result.warnings.begin(), result.warnings.end());
    return Volume(result.voxels->values(), plan.result);
}

Volume gridPoints(const std::string& path, const Progress& progress, Warnings& warnings) {
    try {
        const PointList points = readPointList(path, partOf(progress, {0, 0.7}));
        warnings = points.warnings;
        const std::optional<Vec3> spacing = viewingSpacing(points);
        if (spacing) {
            warnings.push_back(formatted("the points are gridded at a spacing of {:g},{:g},{:g} in their own units",
                                         spacing->x, spacing->y, spacing->z));
        }
        return binOnCpu(planGrid(points, {.spacing = spacing}, Aggregation::Max), partOf(progress, {0.7, 1}), warnings);
    } catch (...) {
        rethrowWithContext(path);
    }
}

/// Otherwise the mask is applied voxel for voxel. Throws Error if neither can be done.
bool needsResampling(const std::string& path, const ImageGeometry& mask, const ImageGeometry& volume, bool asStored,
                     Warnings& warnings) {
    const auto mismatch = [&](std::string_view cause) {
        return Error(formatted("{}: the mask has {}×{}×{} voxels, but the volume has {}×{}×{}, and {}", path,
                               mask.size.x, mask.size.y, mask.size.z, volume.size.x, volume.size.y, volume.size.z,
                               cause));
    };
    const bool bothPlaced = mask.positionKnown && volume.positionKnown;
    if (mask.size != volume.size) {
        if (!bothPlaced) {
            throw mismatch(formatted("the {} states no position", mask.positionKnown ? "volume" : "mask"));
        }
        if (coveredFraction(volume, mask) == 0) {
            throw mismatch("the two do not overlap in the world");
        }
        return true;
    }
    if (!bothPlaced || asStored || isSameGrid(volume, mask)) {
        return false;
    }
    // A crop of a bare array has a position, but in voxels, which cannot be compared with mm.
    if (mask.spacingKnown.x != volume.spacingKnown.x) {
        warnings.emplace_back("only it or the volume states a spacing, so it is applied voxel for voxel");
        return false;
    }
    const double covered = coveredFraction(volume, mask);
    if (covered < 0.5) {
        warnings.push_back(formatted("its position covers only {:.0f}% of the volume, so it is applied voxel for voxel",
                                     std::floor(100 * covered)));
    } else if (mask.originMm == Vec3() && mask.spacingMm == Vec3{1, 1, 1}) {
        warnings.emplace_back("it is matched in the world, but its origin of 0 and spacing of 1 may be its writer's "
                              "defaults; --as-stored applies it voxel for voxel");
    }
    return covered >= 0.5;
}

/// The level of a mask's pyramid that has all the detail that the volume can use, and no more.
int levelForVolume(const std::vector<ImageGeometry>& levels, const LoadReport& ofVolume) {
    const ImageGeometry& volume = ofVolume.stored;
    const auto suffices = [&](const ImageGeometry& level) {
        constexpr double rounding = 1.001;
        if (level.positionKnown && volume.positionKnown) {
            return std::ranges::all_of(
                allAxes, [&](Axis axis) { return level.spacingMm[axis] <= rounding * volume.spacingMm[axis]; });
        }
        return level.size.x >= volume.size.x && level.size.y >= volume.size.y && level.size.z >= volume.size.z &&
               std::ranges::count(ofVolume.levels, level.size, &ImageGeometry::size) > 0;
    };
    if (const auto same = std::ranges::find(levels, volume.size, &ImageGeometry::size); same != levels.end()) {
        return static_cast<int>(same - levels.begin());
    }
    auto level = static_cast<int>(levels.size()) - 1;
    while (level > 0 && !suffices(levels[level])) {
        --level;
    }
    return std::max(level, 0);
}

/// `grid` is where the mask lies.
Array readResampled(VolumeLoader& mask, const ImageGeometry& grid, const ImageGeometry& volume,
                    const SourceSettings& ofVolume, const Progress& progress) {
    constexpr std::int64_t slabBytes = 128 << 20;
    MaskResampler resampler(volume.cropped(ofVolume.crop.value_or(wholeBox(volume.size))), grid,
                            std::int64_t{ofVolume.downsample} * ofVolume.bin);
    if (const std::optional<Box> box = resampler.maskBox()) {
        const std::int64_t sliceBytes =
            box->x.count() * box->y.count() * static_cast<std::int64_t>(bytesPerValue(mask.type()));
        const auto doneAt = [&](std::int64_t z) {
            return static_cast<double>(z - box->z.begin) / static_cast<double>(box->z.count());
        };
        for (const IndexRange& slices : splitRange(box->z, slabBytes / sliceBytes)) {
            const Progress ofSlab = partOf(progress, {doneAt(slices.begin), doneAt(slices.end)});
            const Box slab{box->x, box->y, slices};
            resampler.add(mask.readPart(slab, partOf(ofSlab, {0, 0.5})), slab, partOf(ofSlab, {0.5, 1}));
        }
    }
    return resampler.selected();
}

Volume readVoxelForVoxel(VolumeLoader& mask, const SourceSettings& ofVolume, const Progress& progress,
                         Warnings& warnings) {
    mask.setCropAndDownsample(ofVolume.crop, ofVolume.downsample);
    const double reading = ofVolume.bin > 1 ? 0.7 : 1;
    const Volume whole = mask.read({0, mask.size().z}, partOf(progress, {0, reading}));
    return ofVolume.bin > 1
               ? binOnCpu(planBinning(whole, ofVolume.bin, Aggregation::Max), partOf(progress, {reading, 1}), warnings)
               : whole;
}

Volume readMatched(VolumeLoader& mask, const std::string& path, const SourceSettings& ofVolume,
                   const LoadReport& ofVolumeReport, const Progress& progress, Warnings& warnings) {
    const ImageGeometry grid = mask.report().stored;
    const ImageGeometry& volume = ofVolumeReport.stored;
    // One that fits another level of a pyramid voxel for voxel lies where that level does.
    const std::vector<ImageGeometry>& levels = ofVolumeReport.levels;
    const auto own = std::ranges::find(levels, grid.size, &ImageGeometry::size);
    if (grid.size != volume.size && own != levels.end() &&
        !needsResampling(path, grid, *own, ofVolume.asStored, warnings)) {
        return Volume(readResampled(mask, *own, levels.at(ofVolume.level.value_or(0)), ofVolume, progress));
    }
    return needsResampling(path, grid, volume, ofVolume.asStored, warnings)
               ? Volume(readResampled(mask, grid, volume, ofVolume, progress))
               : readVoxelForVoxel(mask, ofVolume, progress, warnings);
}

ImageGeometry finalGeometry(SourceSettings source, const LoadReport& report) {
    if (source.spacingMm) {
        for (const Axis axis : allAxes) {
            (*source.spacingMm)[axis] *= report.spacingUnitMm[axis];
        }
    }
    return openedGeometry(report.stored, source).binned({source.bin, source.bin, source.bin});
}

} // namespace

LoadedMask loadMask(const std::string& path, const SourceSettings& ofVolume, const LoadReport& ofVolumeReport,
                    const Progress& progress) {
    const Progress opening = partOf(progress, {0, 0.2});
    const Progress reading = partOf(progress, {0.2, 1});
    SourceSettings source{.path = path, .asStored = ofVolume.asStored};
    Warnings warnings;
    VolumeLoader loader =
        isPointList(source) ? VolumeLoader(source, gridPoints(path, opening, warnings)) : VolumeLoader(source, opening);
    source.level = levelForVolume(loader.report().levels, ofVolumeReport);
    if (source.level > 0) {
        loader = VolumeLoader(source, ignoreProgress);
    }
    const LoadReport report = loader.report();
    warnings.insert(warnings.end(), report.warnings.begin(), report.warnings.end());
    if (report.frameCount > 1) {
        warnings.push_back(formatted("the first of its {} frames is used; for another, write it to a file with "
                                     "raysum convert --frame",
                                     report.frameCount));
    }

    Volume mask = readMatched(loader, path, ofVolume, ofVolumeReport, reading, warnings);
    mask.geometry = finalGeometry(ofVolume, ofVolumeReport);
    mask.name = loader.name();
    for (std::string& warning : warnings) {
        warning = formatted("the mask {}: {}", mask.name, warning);
    }
    return {std::make_shared<const Volume>(std::move(mask)), std::move(warnings)};
}

} // namespace raysum
