#pragma once

#include "core/compute/Progress.h"
#include "operations/display/DisplayImage.h"

namespace raysum {

/// The automatic window of a spectrum.
inline constexpr Interval spectrumWindowDecibels{-70, 0};

/// The spectrum of the slice that `request` has given, the same way up. Its layout counts in cycles per mm where others
/// count in mm. It has no pixels yet.
DisplayImage spectrumImage(const Image& slice, const VolumeInfo& volume, const ProjectionRequest& request,
                           const Progress& progress);

} // namespace raysum
