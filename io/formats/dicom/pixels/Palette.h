#pragma once

#include "io/formats/dicom/Attributes.h"

namespace raysum::dicom {

/// Four tables in a row: red, green, blue and luminance for each of the values that an index of 8 or 16 bits can take,
/// in no more bits than those. Reads plain and segmented tables. Throws Error.
std::vector<std::uint16_t> readPalette(const Attributes& file, int indexBits);

} // namespace raysum::dicom
