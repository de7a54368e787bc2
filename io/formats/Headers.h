#pragma once

#include "io/ImageWriter.h"

namespace raysum {

// The headers of the formats whose values simply follow, in storage order and in this machine's byte order.
// Each of them holds every ScalarType.

std::string metaImageHeader(const Shape& shape, ScalarType type, const ImageMetadata& metadata);

/// NIfTI-1, or NIfTI-2 for a side that is too long for it.
std::string niftiHeader(const Shape& shape, ScalarType type, const ImageMetadata& metadata);

/// Whether scl_slope and scl_inter, which are 32-bit floats, are exact enough for it.
bool niftiHoldsRescale(const Rescale& rescale);

/// The format has no place for any metadata.
std::string npyHeader(const Shape& shape, ScalarType type, const ImageMetadata& metadata);

std::string nrrdHeader(const Shape& shape, ScalarType type, const ImageMetadata& metadata);

} // namespace raysum
