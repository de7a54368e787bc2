#pragma once

#include "core/volume/Volume.h"
#include "core/work/Progress.h"

namespace raysum {

/// Where each slice lies, in the sense of VolumeHeader::slicePositionMm.
using SlicePositionsMm = std::vector<Vec3>;

/// In words, how slices depart from a regular grid by more than rounding does; none if they do not.
std::optional<std::string> describeIrregularity(const SlicePositionsMm& positions, const Vec3& spacingMm);

/// Resamples linearly onto upright slices at the median gap, from the first slice to the last. Slices grow to hold
/// all of a tilted stack, and the corners that this adds get the volume's lowest value.
Volume regrid(const Volume& volume, const SlicePositionsMm& positions, const Progress& progress);

} // namespace raysum
