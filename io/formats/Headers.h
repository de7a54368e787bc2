#pragma once

#include "io/ImageWriter.h"

namespace raysum {

// The headers of the formats whose values simply follow, in storage order and in this machine's byte order.
// Each of them holds every ScalarType. `spacingMm` has an entry for each dimension of `shape`.

std::string metaImageHeader(const Shape& shape, ScalarType type, const ArraySpacingMm& spacingMm);

/// NIfTI-1, or NIfTI-2 for a side that is too long for it.
std::string niftiHeader(const Shape& shape, ScalarType type, const ArraySpacingMm& spacingMm);

/// The format has no place for the spacing.
std::string npyHeader(const Shape& shape, ScalarType type, const ArraySpacingMm& spacingMm);

std::string nrrdHeader(const Shape& shape, ScalarType type, const ArraySpacingMm& spacingMm);

} // namespace raysum
