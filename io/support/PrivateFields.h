#pragma once

#include "io/ImageReader.h"
#include "io/ImageWriter.h"
#include "io/support/TextHeader.h"

namespace raysum {

// What the formats have no field for, as lines of a name and a value that other programs pass over.

inline constexpr const char* privateFieldPrefix = "raysum_";

/// Empty unless the image is a sinogram. `assignment` stands between a name and its value.
std::string sinogramFields(const Shape& shape, const ImageMetadata& metadata, std::string_view assignment);

/// For an image that is written with its place in the world: the axes whose spacing only stands in for an unknown one.
std::string unknownSpacingField(const ImageGeometry& geometry, std::string_view assignment);

/// For a format that would take that place for one in a patient.
std::string noPatientField(const ImageGeometry& geometry, std::string_view assignment);

/// Once `header` has its size and geometry. A sinogram's fields that cannot be trusted give a warning instead.
void readPrivateFields(const HeaderFields& fields, ImageInfo& header);

} // namespace raysum
