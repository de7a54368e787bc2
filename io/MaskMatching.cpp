#include "io/MaskMatching.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/compute/BlockPlan.h"
#include "io/LoadVolume.h"
#include "io/support/MaskResampler.h"

namespace raysum {
namespace {

/// Otherwise the mask is applied voxel for voxel. Throws Error if neither can be done.
bool needsResampling(const std::string& path, const ImageGeometry& mask, const ImageGeometry& volume, bool asStored,
                     std::vector<std::string>& warnings) {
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

} // namespace

VolumeLoader openMask(SourceSettings mask, const LoadReport& ofVolumeReport, const Progress& progress) {
    VolumeLoader loader(mask, progress);
    mask.level = levelForVolume(loader.report().levels, ofVolumeReport);
    if (mask.level > 0) {
        loader = VolumeLoader(mask, ignoreProgress);
    }
    return loader;
}

std::optional<MatchedGrids> matchGrids(const std::string& path, const ImageGeometry& mask,
                                       const SourceSettings& ofVolume, const LoadReport& ofVolumeReport,
                                       std::vector<std::string>& warnings) {
    const ImageGeometry& volume = ofVolumeReport.stored;
    // One that fits another level of a pyramid voxel for voxel lies where that level does.
    const std::vector<ImageGeometry>& levels = ofVolumeReport.levels;
    const auto own = std::ranges::find(levels, mask.size, &ImageGeometry::size);
    if (mask.size != volume.size && own != levels.end() &&
        !needsResampling(path, mask, *own, ofVolume.asStored, warnings)) {
        return MatchedGrids{*own, levels.at(ofVolume.level.value_or(0))};
    }
    return needsResampling(path, mask, volume, ofVolume.asStored, warnings) ? std::optional(MatchedGrids{mask, volume})
                                                                            : std::nullopt;
}

void forEachMaskSlab(VolumeLoader& mask, const Box& box, const Progress& progress,
                     const std::function<void(const Volume&, const Box&, const Progress&)>& use) {
    constexpr std::int64_t slabVoxels = 32 << 20;
    const auto doneAt = [&](std::int64_t z) {
        return static_cast<double>(z - box.z.begin) / static_cast<double>(box.z.count());
    };
    for (const IndexRange& slices : splitRange(box.z, slabVoxels / (box.x.count() * box.y.count()))) {
        const Progress ofSlab = partOf(progress, {doneAt(slices.begin), doneAt(slices.end)});
        const Box slab{box.x, box.y, slices};
        use(mask.readPart(slab, partOf(ofSlab, {0, 0.5})), slab, partOf(ofSlab, {0.5, 1}));
    }
}

ImageGeometry finalGeometry(SourceSettings source, const LoadReport& report) {
    if (source.spacingMm) {
        for (const Axis axis : allAxes) {
            (*source.spacingMm)[axis] *= report.spacingUnitMm[axis];
        }
    }
    return binnedGeometry(report.stored, source);
}

} // namespace raysum
