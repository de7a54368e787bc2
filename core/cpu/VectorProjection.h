#pragma once

#include "core/cpu/ParallelBeamProjection.h"

namespace raysum {

/// What projectParallelBeam() does, for a ProjectionGeometry, in the request's layout.
void projectVectors(const RayJob& job, Array& result, const Progress& progress);

} // namespace raysum
