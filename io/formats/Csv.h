#pragma once

#include "io/ImageWriter.h"

class QIODevice;

namespace raysum {

/// Writes a line for each row, with no header. An empty line parts the slices of a stack.
void writeCsv(QIODevice& file, const ChunkedImage& values, const ImageMetadata& metadata);

} // namespace raysum
