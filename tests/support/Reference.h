#pragma once

#include "core/projection/ProjectionRequest.h"

namespace raysum::test {

/// The values of a request, straight from their definition, in double precision.
/// It shares no arithmetic with the projectors.
std::vector<double> referenceValues(const Volume& volume, const ProjectionRequest& request);

std::vector<double> asDoubles(const Array& values);

/// The largest difference, as a part of the largest expected magnitude. Infinite for unequal counts,
/// and for a NaN on one side only.
double errorOfPeak(std::span<const double> actual, std::span<const double> expected);

} // namespace raysum::test
