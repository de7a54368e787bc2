#pragma once

#include "operations/JobContext.h"
#include "operations/settings/CommandSettings.h"

namespace raysum {

/// Writes the corrected sinogram of a scan's row, or of all rows.
WrittenImage writeMeasuredSinogram(const ProjectSettings& settings, const JobContext& job);

} // namespace raysum
