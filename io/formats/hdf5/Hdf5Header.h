#pragma once

#include "io/ImageWriter.h"

namespace raysum {

/// All of a file that comes before the values of its one dataset, which follow as those of Headers.h do.
std::string hdf5Header(const Shape& shape, ScalarType type, const ImageMetadata& metadata);

} // namespace raysum
