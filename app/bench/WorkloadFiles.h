#pragma once

#include "core/image/Box.h"

#include <string>

namespace raysum {

// NRRD files for the window's workloads to open. Both throw Error.

/// The same noise at each time, but starting elsewhere.
void writeNoiseSeries(const std::string& path, const Size3& size, int timeCount);

/// Two rows of the line integrals of some discs, over half a turn about the middle column.
void writeDiscScan(const std::string& path, std::int64_t columnCount, std::int64_t viewCount);

} // namespace raysum
