#include "operations/scan/Slab.h"

#include "core/NumberText.h"

#include <algorithm>
#include <cmath>

namespace raysum {

Slab slabOf(const ResolvedScan& scan, const VolumeInfo& volume) {
    if (scan.axis) {
        const ImageAxis along = voxelAxis(volume.geometry, *scan.axis);
        return {along,
                {along.mmAt(static_cast<double>(scan.slab.begin) - 0.5),
                 along.mmAt(static_cast<double>(scan.slab.end) - 0.5)}};
    }
    if (scan.freeGeometry) {
        const auto [x, y, z] = volume.spacingMm();
        const double stepMm = std::min({x, y, z});
        const double count = 2 * std::ceil(length(cornersMm(volume.geometry, wholeBox(volume.size())).second) / stepMm);
        Slab slab{{static_cast<std::int64_t>(count), scan.rayDirection, stepMm, (count - 1) / 2,
                   volume.geometry.spacingKnown == PerAxis<bool>{true, true, true}}};
        slab.mm = scan.depthMm.value_or(slab.limitsMm());
        return slab;
    }
    const auto [u, v] = planeAxes(scan.rotationAxis);
    const double stepMm = std::min(scan.plane.suMm, scan.plane.svMm);
    const std::int64_t count = spanningColumnCount(scan.plane, stepMm);
    Slab slab{{count, scan.rayDirection, stepMm, static_cast<double>(count - 1) / 2,
               volume.geometry.spacingKnown[u] && volume.geometry.spacingKnown[v]}};
    slab.mm = scan.depthMm.value_or(slab.limitsMm());
    return slab;
}

std::optional<Interval> slabWithoutStripes(const ResolvedScan& scan, const VolumeInfo& volume) {
    if (scan.axis || !scan.depthMm || isAdditive(scan.reduction.mode)) {
        return std::nullopt;
    }
    double samplesPerMm = 0;
    for (const Axis axis : allAxes) {
        samplesPerMm = std::max(samplesPerMm, std::abs(scan.rayDirection[axis]) / volume.spacingMm()[axis]);
    }
    const double stepMm = 1 / samplesPerMm;
    if (scan.depthMm->width() >= stepMm * (1 - 1e-9)) {
        return std::nullopt;
    }
    const Interval mm = centeredOn(scan.depthMm->middle(), 1.01 * stepMm); // With room for the rounding.
    return Interval{roundedFor(mm.low, stepMm), roundedFor(mm.high, stepMm)};
}

IndexRange slicesIn(const ImageAxis& along, const Interval& mm) {
    const auto limit = static_cast<double>(along.count);
    const double count = std::clamp(std::round(mm.width() / along.stepMm), 1.0, limit);
    // Ties go one way for odd counts and the other way for even ones, so a slab that grows by single slices stays put.
    const double tieBreak = std::fmod(count, 2) == 0 ? -1e-6 : 1e-6;
    const double begin =
        std::clamp(std::round(along.indexAt(mm.middle()) + 0.5 - count / 2 + tieBreak), 0.0, limit - count);
    return {static_cast<std::int64_t>(begin), static_cast<std::int64_t>(begin + count)};
}

Vec3 sliceCenterMm(const ResolvedScan& scan, const VolumeInfo& volume) {
    return voxelAxis(volume.geometry, scan.rotationAxis).mmAt(static_cast<double>(scan.slice)) *
           unitVector(scan.rotationAxis);
}

} // namespace raysum
