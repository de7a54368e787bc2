#pragma once

// The CPU's statistics take a run of a row at a time: its stored values as doubles, with NaN for those that are left
// out.

#include "core/statistics/Moments.h"

namespace raysum {

/// The voxels from `first` on, where they lie in `kept`.
void loadRun(const Array& voxels, std::int64_t first, const Interval& kept, std::span<double> run);

/// Of the index sums only x is filled in, and counts from the start of the run.
Moments momentsOfRun(std::span<const double> run);

} // namespace raysum
