#pragma once

#include "core/compute/Progress.h"
#include "core/projection/ProjectionRequest.h"

namespace raysum {

/// Gives the values of a request as Float64.
using AxisProjecting = std::function<Array(const AxisProjectionRequest&, const Progress&)>;

/// The sum of a sinogram's slices in host memory, as the volume that slabSumSinogram() asks for.
Volume summedSlices(const Volume& volume, const SinogramRequest& request, const AxisProjecting& project,
                    const Progress& progress);

} // namespace raysum
