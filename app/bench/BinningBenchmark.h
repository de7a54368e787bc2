#pragma once

#include "core/binning/BinningJob.h"

namespace raysum {

/// Four values for each cell, at random cells, and the same on every run.
BinningJob binningNoise(const Size3& cells);

/// The largest difference from plain sums, and from the CPU's result, as a fraction of the peak.
double errorOfBinning(const BinningJob& job, const Array& sums);

} // namespace raysum
