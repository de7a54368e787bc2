#pragma once

#include <string>
#include <vector>

namespace raysum {

/// Reads angles in degrees, one a line. Blank lines and comments after # are skipped, and a comma may be the decimal
/// point. Throws Error, which names the line that cannot be read.
std::vector<double> readAngleFile(const std::string& path);

} // namespace raysum
