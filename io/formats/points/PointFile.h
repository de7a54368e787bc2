#pragma once

#include "core/binning/BinningPlan.h"
#include "core/compute/Progress.h"
#include "io/SourceSettings.h"

namespace raysum {

/// Patterns such as "*.csv".
std::vector<std::string> pointFilePatterns();

/// Whether the source is a file with such a name, whose content is no volume.
bool isPointList(const SourceSettings& source);

/// Reads a file of any name. Throws Error with the cause, and with the line of a row that cannot be read.
PointList readPointList(const std::string& path, const Progress& progress);

} // namespace raysum
