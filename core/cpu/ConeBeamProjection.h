#pragma once

#include "core/cpu/ParallelBeamProjection.h"

namespace raysum {

/// What projectAtAngles() does, for a fan or a cone. Without `eachSlice` the request has one slice or row.
void projectBeam(const AngleJob& job, Array& result, const Progress& progress);

} // namespace raysum
