#pragma once

#include "core/geometry/ImagePlane.h"
#include "operations/scan/ResolvedScan.h"

namespace raysum {

/// The part of each ray that a projection uses, in the same terms along an axis and at an angle.
struct Slab {
    ImageAxis along; ///< At an angle, steps of the finest spacing that span the slice's diagonal, or in a free view the
                     ///< volume's.
    Interval mm;     ///< From the volume's centre.

    [[nodiscard]] Interval limitsMm() const { return {-along.lengthMm() / 2, along.lengthMm() / 2}; }
};

/// All of the ray where no slab is set.
Slab slabOf(const ResolvedScan& scan, const VolumeInfo& volume);

/// In a mode that keeps whole samples, a slab at an angle that is thinner than the rays' step shows stripes. This is
/// one of a whole step about the same centre, or nothing if the slab needs no change.
std::optional<Interval> slabWithoutStripes(const ResolvedScan& scan, const VolumeInfo& volume);

/// The whole slices that come nearest to an interval: at least one, and moved to lie inside.
IndexRange slicesIn(const ImageAxis& along, const Interval& mm);

Vec3 sliceCenterMm(const ResolvedScan& scan, const VolumeInfo& volume);

} // namespace raysum
