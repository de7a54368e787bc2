#pragma once

#include "core/projection/Request.h"
#include "core/work/Progress.h"

namespace raysum {

/// Gives the values of a request as Float64.
using AxisProjecting = std::function<Array(const AxisRequest&, const Progress&)>;

/// The sum of a sinogram's slices in host memory, as the volume that slabSumSinogram() asks for.
Volume summedSlices(const Volume& volume, const SinogramRequest& request, const AxisProjecting& project,
                    const Progress& progress);

} // namespace raysum
