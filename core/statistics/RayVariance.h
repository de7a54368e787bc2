#pragma once

#include "core/compute/Backend.h"

namespace raysum {

/// Over the rays along an axis whose selected voxels have a sum above 0, the total of those voxels' variances
/// (divided by n).
double rayVarianceTotal(Backend& backend, const UploadedVolume& volume, const Selection& selection, Axis axis,
                        const Progress& progress);

} // namespace raysum
