#pragma once

#include "io/ImageWriter.h"

class QIODevice;

namespace raysum {

/// Writes a page for each slice, with ImageJ's calibration: unless the metadata keep the type, as 32-bit floats if
/// they hold every value exactly, and otherwise in a type that does.
void writeTiff(QIODevice& file, const ChunkedImage& values, const ImageMetadata& metadata);

/// The same with 64-bit offsets, which writeTiff() turns to past 4 GB.
void writeBigTiff(QIODevice& file, const ChunkedImage& values, const ImageMetadata& metadata);

} // namespace raysum
