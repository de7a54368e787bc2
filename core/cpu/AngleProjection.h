#pragma once

#include "core/projection/Request.h"
#include "core/work/Progress.h"

namespace raysum {

/// Fills `result`, of Float32, with [slice, angle, bin] for each of the request's slices alone.
void projectAtAngles(const Volume& volume, const SinogramRequest& request, Array& result, const Progress& progress);

} // namespace raysum
