#include "operations/AssumedSpacing.h"

#include "core/Format.h"

namespace raysum {
namespace {

/// Nothing if no spacing is stated, or none is missing. A single slice is not stretched by its thickness.
std::optional<Vec3> assumedSpacingMm(const ImageGeometry& stored) {
    double finestMm = HUGE_VAL;
    bool lacksOne = false;
    for (const Axis axis : allAxes) {
        finestMm = std::min(finestMm, stored.statedSpacingMm(axis).value_or(HUGE_VAL));
        lacksOne = lacksOne || (!stored.spacingKnown[axis] && stored.size[axis] > 1);
    }
    if (!lacksOne || std::isinf(finestMm)) {
        return std::nullopt;
    }
    Vec3 spacingMm;
    for (const Axis axis : allAxes) {
        spacingMm[axis] = stored.statedSpacingMm(axis).value_or(finestMm);
    }
    return spacingMm;
}

} // namespace

void assumeUnknownSpacing(OpenedVolume& opened, SourceSettings& source) {
    const ImageGeometry& stored = opened.report.stored;
    const std::optional<Vec3> spacingMm = assumedSpacingMm(stored);
    // A sinogram's rows are angles.
    if (!spacingMm || source.spacingMm || opened.isPointList || opened.report.sinogram) {
        return;
    }
    source.spacingMm = spacingMm;
    opened.volume.geometry = binnedGeometry(stored, source);
    std::string axes;
    double assumedMm = 0;
    for (const Axis axis : allAxes) {
        if (!stored.spacingKnown[axis]) {
            axes += (axes.empty() ? "" : " and ") + std::string(1, axisLetter(axis));
            assumedMm = (*spacingMm)[axis];
        }
    }
    opened.report.warnings.push_back(
        formatted("the spacing along {} is unknown, and is assumed to be {:.4g} mm like the finest that is stated; "
                  "the Volume page or --spacing sets another",
                  axes, assumedMm));
}

ImageGeometry withoutAssumedSpacing(ImageGeometry geometry, const ImageGeometry& stored, const SourceSettings& source) {
    if (source.spacingMm && source.spacingMm == assumedSpacingMm(stored) && !geometry.positionKnown) {
        for (const Axis axis : allAxes) {
            if (!stored.spacingKnown[axis]) {
                geometry.setSpacing(axis, std::nullopt);
            }
        }
    }
    return geometry;
}

} // namespace raysum
