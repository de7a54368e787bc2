#include "operations/scan/Slab.h"

#include <algorithm>
#include <cmath>

namespace raysum {

Slab slabOf(const ResolvedScan& scan, const Volume& volume) {
    if (scan.axis) {
        const ImageAxis along = voxelAxis(volume, *scan.axis);
        return {along,
                {along.mmAt(static_cast<double>(scan.slab.begin) - 0.5),
                 along.mmAt(static_cast<double>(scan.slab.end) - 0.5)}};
    }
    const auto [u, v] = planeAxes(scan.rotationAxis);
    const double stepMm = std::min(scan.plane.suMm, scan.plane.svMm);
    const std::int64_t count = spanningColumnCount(scan.plane, stepMm);
    Slab slab{{count, scan.rayDirection, stepMm, static_cast<double>(count - 1) / 2,
               volume.statedSpacingMm[u] && volume.statedSpacingMm[v]}};
    slab.mm = scan.depthMm.value_or(slab.limitsMm());
    return slab;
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

Vec3 positionMm(const Volume& volume, const Vec3& voxel) {
    Vec3 position;
    for (const Axis axis : allAxes) {
        position[axis] = voxelAxis(volume, axis).mmAt(voxel[axis]);
    }
    return position;
}

Vec3 voxelAt(const Volume& volume, const Vec3& positionMm) {
    Vec3 voxel;
    for (const Axis axis : allAxes) {
        voxel[axis] = voxelAxis(volume, axis).indexAt(positionMm[axis]);
    }
    return voxel;
}

std::pair<Vec3, Vec3> cornersMm(const Volume& volume, const Box& box) {
    const auto corner = [&](std::int64_t IndexRange::* end) {
        const auto before = [end](const IndexRange& range) { return static_cast<double>(range.*end) - 0.5; };
        return positionMm(volume, {before(box.x), before(box.y), before(box.z)});
    };
    return {corner(&IndexRange::begin), corner(&IndexRange::end)};
}

Vec3 sliceCenterMm(const ResolvedScan& scan, const Volume& volume) {
    return voxelAxis(volume, scan.rotationAxis).mmAt(static_cast<double>(scan.slice)) * unitVector(scan.rotationAxis);
}

} // namespace raysum
