#pragma once

#include "core/cpu/ParallelBeamProjection.h"

namespace raysum {

/// What projectParallelBeam() does, for a fan or a cone.
void projectConeBeam(const RayJob& job, Array& result, const Progress& progress);

} // namespace raysum
