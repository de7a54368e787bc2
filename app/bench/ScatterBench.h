#pragma once

#include "core/scatter/ScatterJob.h"

namespace raysum {

/// Four values for each cell, at random cells, and the same on every run.
ScatterJob scatterNoise(const Size3& cells);

/// The largest difference from plain sums, and from the CPU's result, as a fraction of the peak.
double errorOfScatter(const ScatterJob& job, const Array& sums);

} // namespace raysum
