#pragma once

#include "core/projection/ProjectionRequest.h"

namespace raysum::test {

/// The values along an axis, or of aligned parallel rays, straight from their definition, in double precision.
/// It shares no arithmetic with the back ends.
std::vector<double> referenceValues(const Volume& volume, const ProjectionRequest& request);

/// The least of the depths whose sample is the largest. NaN without samples.
double depthOfMaximum(std::span<const double> samples, std::span<const double> depths);

std::vector<double> asDoubles(const Array& values);

/// The largest difference, as a fraction of the largest expected magnitude. Infinite for unequal counts,
/// and for a NaN on one side only.
double errorOfPeak(std::span<const double> actual, std::span<const double> expected);

/// Of the step that reaches half way to a sample's neighbours.
double shareInSlab(double depthMm, double stepMm, const Interval& slabMm);

} // namespace raysum::test
