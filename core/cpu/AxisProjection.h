#pragma once

#include "core/compute/Progress.h"
#include "core/projection/ProjectionRequest.h"

namespace raysum {

/// The values of `request`, as Int64 where resultType() allows that, or as Float64.
Array projectAlongAxis(const Volume& volume, const AxisProjectionRequest& request, ScalarType type,
                       const Progress& progress);

} // namespace raysum
