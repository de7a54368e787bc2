#pragma once

#include <string>

namespace raysum::fuzz {

// Each uses a file as the program would. Error is the right answer to bad input; any other exception is a finding.

void checkVolume(const std::string& path);
/// Chunks need not be stored, so a sound store of a few bytes may hold terabytes. Of a large one it reads only corners.
void checkChunkedVolume(const std::string& path);
void checkPointList(const std::string& path);
void checkAngleFile(const std::string& path);
void checkSavedView(const std::string& path);

/// The file holds words such as "axis=z slab=1:3".
void checkOptions(const std::string& path);

} // namespace raysum::fuzz
