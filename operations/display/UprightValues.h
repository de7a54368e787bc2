#pragma once

#include "core/geometry/ImagePlane.h"
#include "core/image/Array.h"

namespace raysum {

/// A result's values as they lie on screen, with row 0 at the top. They are transposed and flipped, never resampled.
Array uprightValues(const Array& values, const ImagePlane& layout);

/// The size and the spacing of those, from the result's own.
ImageGeometry uprightGeometry(ImageGeometry result, const ImagePlane& layout);

} // namespace raysum
