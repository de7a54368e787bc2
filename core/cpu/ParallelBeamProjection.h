#pragma once

#include "core/compute/Progress.h"
#include "core/projection/ValueTransformSpec.h"

namespace raysum {

struct AngleJob {
    const Volume* volume = nullptr;
    ValueTransformSpec rule; ///< Stands in for the volume's rescale and the request's background.
    SinogramRequest request;
    std::optional<Interval> depthMm;
};

/// Fills `result`, of Float32, with [slice, angle, bin] for each of the request's slices alone.
void projectAtAngles(const AngleJob& job, Array& result, const Progress& progress);

} // namespace raysum
