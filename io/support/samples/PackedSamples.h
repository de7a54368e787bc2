#pragma once

#include "io/support/samples/ContiguousReader.h"

namespace raysum {

// Samples that are narrower than any voxel type. Both set the layout's sample type themselves.

/// openContiguous() for 16-bit floats, which become Float32. The layout must not be of colour.
std::unique_ptr<ImageReader> openHalfFloats(ImageInfo header, ContiguousLayout layout);

/// openContiguous() for two values in a byte, the first in the low bits. Each row starts a new byte.
std::unique_ptr<ImageReader> openNibbles(const ImageInfo& header, ContiguousLayout layout);

} // namespace raysum
