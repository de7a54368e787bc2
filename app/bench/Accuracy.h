#pragma once

#include "core/projection/ProjectionRequest.h"

namespace raysum {

// Both give the largest difference as a fraction of the right answer's peak, and infinity for a NaN.

/// Compares some thousands of rays with plain sums in double precision, which share no code with either back end.
/// For a workload's request: voxels of 1 mm with no rescale, no background, and the mode Sum,
/// or along an axis also Max, Min or Mean.
double errorOfSampledRays(const Volume& volume, const ProjectionRequest& request, const Array& values);

/// Compares every value with the CPU's.
double errorAgainstCpu(const Volume& volume, const ProjectionRequest& request, const Array& values);

} // namespace raysum
