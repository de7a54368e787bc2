#pragma once

#include "core/geometry/rays/Rays.h"
#include "core/reconstruction/FilterType.h"

namespace raysum {

/// How a sinogram was made, and the slice that is to come back from it.
struct FbpParameters {
    std::vector<double> anglesDeg;
    Detector detector;
    SliceGrid plane;
    FilterType filter = FilterType::Ramp;
};

/// From a parallel-beam `sum` sinogram [angle, column]; Float32, with all weights, so that the back-projections of its
/// rows add up to the slice. Without a filter each ray's sum is spread over the slice's width, and the angles are
/// averaged, which keeps the slice's scale. Values that are not finite count as 0.
Array filtered(const Array& sinogram, const FbpParameters& parameters);

} // namespace raysum
