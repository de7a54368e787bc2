#pragma once

#include "io/ImageWriter.h"

class QIODevice;

namespace raysum {

/// The type that an MRC file holds such values in. Programs disagree on unsigned bytes, so those are widened.
ScalarType mrcTypeFor(ScalarType type);

/// MRC2014. Throws Error at the first value that would change in mrcTypeFor() its type.
void writeMrc(QIODevice& file, const ChunkedImage& values, const ImageMetadata& metadata);

} // namespace raysum
