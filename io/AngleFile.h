#pragma once

#include <string>
#include <vector>

namespace raysum {

/// The angles in degrees, from one column, one row, or the column of a table that its header names as the angle. They
/// are radians if the file says so. Throws Error, which names the line that cannot be read or is in doubt.
std::vector<double> readAngleFile(const std::string& path);

} // namespace raysum
