#pragma once

#include "io/SourceSettings.h"

#include <vector>

namespace raysum {

/// Layouts that a headerless file may have, from its name, its size and its bytes. The likeliest comes first, and there
/// is always one that fits the file. Throws Error if the file cannot be read, or is empty.
std::vector<RawLayout> guessRawLayouts(const std::string& path);

} // namespace raysum
