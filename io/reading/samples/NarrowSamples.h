#pragma once

#include "io/reading/samples/DenseReader.h"

namespace raysum {

// Samples that are narrower than any voxel type. Both set the layout's sample type themselves.

/// openDense() for 16-bit floats, which become Float32. The layout must not be of colour.
std::unique_ptr<VolumeReader> openHalfFloats(VolumeHeader header, DenseLayout layout);

/// openDense() for two values in a byte, the first in the low bits. Each row starts a new byte.
std::unique_ptr<VolumeReader> openNibbles(const VolumeHeader& header, DenseLayout layout);

} // namespace raysum
