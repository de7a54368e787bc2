#pragma once

#include "core/geometry/ImagePlane.h"
#include "operations/scan/ResolvedScan.h"

namespace raysum {

/// The part of each ray that a projection uses, in the same terms along an axis and at an angle.
struct Slab {
    ImageAxis along; ///< At an angle, steps of the slice's finer spacing that span its diagonal.
    Interval mm;     ///< From the volume's centre.

    [[nodiscard]] Interval limitsMm() const { return {-along.lengthMm() / 2, along.lengthMm() / 2}; }
};

/// All of the ray where no slab is set.
Slab slabOf(const ResolvedScan& scan, const Volume& volume);

inline bool hasSlab(const Options& options) {
    return options.slab || options.depthMm;
}

/// The whole slices that come nearest to an interval: at least one, and moved to lie inside.
IndexRange slicesIn(const ImageAxis& along, const Interval& mm);

/// Between voxel indices and mm from the volume's centre.
Vec3 positionMm(const Volume& volume, const Vec3& voxel);
Vec3 voxelAt(const Volume& volume, const Vec3& positionMm);

/// The outer corners of a box's first and last voxel.
std::pair<Vec3, Vec3> cornersMm(const Volume& volume, const Box& box);
Vec3 sliceCenterMm(const ResolvedScan& scan, const Volume& volume);

/// How far along `direction` a line through `throughMm` enters and leaves the volume. None if it misses.
std::optional<Interval> chordMm(const Volume& volume, const Vec3& throughMm, const Vec3& direction);

} // namespace raysum
