#pragma once

#include "io/ImageReader.h"

namespace raysum {

/// `stored` itself, unless its voxels depart from a regular grid by more than rounding does. Then the reader warns of
/// that, and, unless `asStored`, resamples linearly onto upright slices at the median gap, from the first to the last.
/// Slices grow to hold all of a tilted or sheared stack. The corners that this adds get the lowest value of the first,
/// the middle and the last slice. Padding and NaN are never blended with other values.
std::unique_ptr<ImageReader> onRegularGrid(std::unique_ptr<ImageReader> stored, bool asStored);

} // namespace raysum
