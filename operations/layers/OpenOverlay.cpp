#include "operations/layers/OpenOverlay.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/support/MaskResampler.h"
#include "io/support/MessageText.h"

#include <algorithm>

namespace raysum {
namespace {

bool statesSpacing(const ImageGeometry& grid) {
    return std::ranges::all_of(allAxes, [&](Axis axis) { return grid.spacingKnown[axis] || grid.size[axis] == 1; });
}

bool hasSkewAxes(const ImageGeometry& grid) {
    return std::ranges::any_of(allAxes, [&](Axis axis) {
        return std::abs(dot(grid.direction[planeAxes(axis).u], grid.direction[planeAxes(axis).v])) > 1e-3;
    });
}

/// The overlay in the world of the base's file.
ImageGeometry matchedToFile(ImageGeometry overlay, const LoadReport& ofBase, OverlayPlacement& placement,
                            const std::string& name) {
    const ImageGeometry& base = ofBase.stored;
    if (overlay.positionKnown && base.positionKnown) {
        return overlay;
    }
    if (overlay.size == base.size) {
        return base;
    }
    if (const auto level = std::ranges::find(ofBase.levels, overlay.size, &ImageGeometry::size);
        level != ofBase.levels.end() && statesSpacing(base)) {
        return *level;
    }
    const std::string_view unplaced = overlay.positionKnown ? "volume" : "overlay";
    if (!statesSpacing(overlay) || !statesSpacing(base)) {
        throw Error(formatted("{}: the overlay has {}×{}×{} voxels, but the volume has {}×{}×{}; the {} states no "
                              "position, and the {} no spacing",
                              name, overlay.size.x, overlay.size.y, overlay.size.z, base.size.x, base.size.y,
                              base.size.z, unplaced, statesSpacing(base) ? "overlay" : "volume"));
    }
    placement.warnings.push_back(
        formatted("the {} states no position, so the two are given the same centre and axes", unplaced));
    overlay.direction = base.direction;
    overlay.originMm =
        overlay.originMm + base.indexToWorld(base.volumeToIndex({})) - overlay.indexToWorld(overlay.volumeToIndex({}));
    return overlay;
}

/// From the world of the base's file to that of the opened base. They differ where its spacing was replaced, or was
/// unknown before its voxels were joined.
ImageGeometry carriedWithBase(ImageGeometry overlay, const ImageGeometry& stored, const ImageGeometry& opened,
                              const SourceSettings& source) {
    const double block = static_cast<double>(source.downsample) * source.bin;
    const Box crop = source.crop.value_or(wholeBox(stored.size));
    const Vec3 firstCenter = toVec3({crop.x.begin, crop.y.begin, crop.z.begin}) + (block - 1) / 2 * Vec3{1, 1, 1};
    overlay.originMm = opened.indexToWorld(1 / block * (stored.worldToIndex(overlay.originMm) - firstCenter));
    for (const Axis axis : allAxes) {
        Vec3 step = stored.directionToVolume(overlay.direction[axis]);
        for (const Axis ofBase : allAxes) {
            step[ofBase] *= opened.spacingMm[ofBase] / (stored.spacingMm[ofBase] * block);
        }
        step = opened.directionToWorld(step);
        overlay.direction[axis] = normalized(step);
        overlay.spacingMm[axis] *= length(step);
    }
    return overlay;
}

} // namespace

OverlayPlacement placeOverlay(const std::string& name, const ImageGeometry& stored, const ImageGeometry& base,
                              const SourceSettings& ofBase, const LoadReport& ofBaseReport) {
    OverlayPlacement placement;
    const ImageGeometry& overlay = placement.geometry =
        carriedWithBase(matchedToFile(stored, ofBaseReport, placement, name), ofBaseReport.stored, base, ofBase);
    // Either may be the smaller by far, and then lie between the other's voxel centres.
    if (coveredFraction(base, overlay) == 0 && coveredFraction(overlay, base) == 0) {
        const Vec3 apartMm =
            overlay.indexToWorld(overlay.volumeToIndex({})) - base.indexToWorld(base.volumeToIndex({}));
        placement.warnings.push_back(formatted(
            "it does not overlap the volume in the world: their centres are {:.4g} mm apart", length(apartMm)));
    }
    if (hasSkewAxes(overlay) || hasSkewAxes(base)) {
        placement.warnings.emplace_back(
            "its axes or the volume's are not at right angles, so its slabs, sums and integrals are approximate");
    }
    for (std::string& warning : placement.warnings) {
        warning = formatted("the overlay {}: {}", name, warning);
    }
    return placement;
}

OpenedVolume openOverlay(const std::string& path, const ImageGeometry& base, const SourceSettings& ofBase,
                         const LoadReport& ofBaseReport, const BackendChoice& choice, const Progress& progress) {
    OpenedVolume opened = openVolume({.path = path}, choice, progress);
    const std::string& name = opened.volume.name;
    std::vector<std::string>& warnings = opened.report.warnings;
    if (opened.report.frameCount > 1) {
        warnings.push_back(firstFrameWarning(opened.report.frameCount));
    }
    for (std::string& warning : warnings) {
        warning = formatted("the overlay {}: {}", name, warning);
    }
    const OverlayPlacement placement = placeOverlay(name, opened.report.stored, base, ofBase, ofBaseReport);
    opened.volume.geometry = placement.geometry;
    warnings.insert(warnings.end(), placement.warnings.begin(), placement.warnings.end());
    return opened;
}

} // namespace raysum
