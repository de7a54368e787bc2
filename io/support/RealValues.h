#pragma once

#include "io/ImageWriter.h"

namespace raysum {

/// The type for rescaled values. Whole ones keep their integer type if they fit it, and else take the narrowest that
/// they do fit. Others take 32-bit floats if those resolve a sixteenth of a stored step, and else 64-bit floats.
ScalarType realValueType(const ChunkedImage& stored, const Rescale& rescale);

ChunkedImage realValues(const ChunkedImage& stored, const Rescale& rescale, ScalarType type);

} // namespace raysum
