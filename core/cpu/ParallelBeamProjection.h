#pragma once

#include "core/compute/Progress.h"
#include "core/projection/ValueTransformSpec.h"

namespace raysum {

struct RayJob {
    const Volume* volume = nullptr;
    ValueTransformSpec transform; ///< Stands in for the volume's rescale and the request's background.
    const RayProjectionRequest& request;
};

/// Fills `result`, of Float32, with [row, view, column], for a CircularGeometry with parallel rays.
void projectParallelBeam(const RayJob& job, Array& result, const Progress& progress);

} // namespace raysum
