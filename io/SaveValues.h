#pragma once

#include "core/volume/Array.h"

#include <optional>
#include <string>

namespace raysum {

/// The distance between neighbours along each dimension of an array, in the order of its shape; none for angles.
using ArraySpacingMm = std::vector<std::optional<double>>;

/// The extensions that saveValues() writes, such as ".npy".
std::vector<std::string> valueFileExtensions();

/// Writes the format that the extension names, in any letter case. Throws Error, and then leaves the path as it was.
void saveValues(const std::string& path, const Array& values, const ArraySpacingMm& spacingMm);

} // namespace raysum
