#include "io/LoadMask.h"

#include "core/Format.h"
#include "core/binning/BinningPlan.h"
#include "core/compute/FreeMemory.h"
#include "core/compute/HostImage.h"
#include "core/cpu/CpuBackend.h"
#include "io/MaskMatching.h"
#include "io/formats/points/PointFile.h"
#include "io/support/ErrorContext.h"
#include "io/support/MaskResampler.h"
#include "io/support/MessageText.h"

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

Volume readResampled(VolumeLoader& mask, const MatchedGrids& grids, const SourceSettings& ofVolume,
                     const Progress& progress) {
    MaskResampler resampler(grids.volume.cropped(ofVolume.crop.value_or(wholeBox(grids.volume.size))), grids.mask,
                            std::int64_t{ofVolume.downsample} * ofVolume.bin);
    if (const std::optional<Box> box = resampler.maskBox()) {
        forEachMaskSlab(mask, *box, progress, std::bind_front(&MaskResampler::add, &resampler));
    }
    return Volume(resampler.selected());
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

} // namespace

LoadedMask loadMask(const std::string& path, const SourceSettings& ofVolume, const LoadReport& ofVolumeReport,
                    const Progress& progress) {
    const Progress opening = partOf(progress, {0, 0.2});
    const Progress reading = partOf(progress, {0.2, 1});
    const SourceSettings source{.path = path, .asStored = ofVolume.asStored};
    Warnings warnings;
    VolumeLoader loader = isPointList(source) ? VolumeLoader(source, gridPoints(path, opening, warnings))
                                              : openMask(source, ofVolumeReport, opening);
    const LoadReport report = loader.report();
    warnings.insert(warnings.end(), report.warnings.begin(), report.warnings.end());
    if (report.frameCount > 1) {
        warnings.push_back(firstFrameWarning(report.frameCount));
    }

    const std::optional<MatchedGrids> grids = matchGrids(path, report.stored, ofVolume, ofVolumeReport, warnings);
    Volume mask = grids ? readResampled(loader, *grids, ofVolume, reading)
                        : readVoxelForVoxel(loader, ofVolume, reading, warnings);
    mask.geometry = finalGeometry(ofVolume, ofVolumeReport);
    mask.name = loader.name();
    for (std::string& warning : warnings) {
        warning = formatted("the mask {}: {}", mask.name, warning);
    }
    return {std::make_shared<const Volume>(std::move(mask)), std::move(warnings)};
}

} // namespace raysum
