#pragma once

#include "core/HostDevice.h"
#include "core/projection/ProjectionRequest.h"

namespace raysum {

/// The grid of one slice across a rotation axis.
struct SliceGrid {
    std::int64_t nu = 0;
    std::int64_t nv = 0;
    double suMm = 1;
    double svMm = 1;
};

SliceGrid sliceGrid(const ImageGeometry& volume, Axis rotationAxis);

/// The smallest count that spans the slice's diagonal and has the parity of nu, so that rays meet voxels at 0 degrees.
std::int64_t spanningColumnCount(const SliceGrid& plane, double pitchMm);

/// The rays of one angle, sampled by Joseph's method: a step for each row v or each column u,
/// and linear interpolation across that row or column, with 0 outside.
struct ParallelRays {
    bool stepsThroughRows = true;
    std::int64_t stepCount = 0;
    std::int64_t acrossCount = 0;
    double origin = 0;
    double perColumn = 0;
    double perStep = 0;
    double weight = 0; ///< Turns the plain sum of a ray's samples into the mode's value.

    /// Where a ray crosses a row or column, as a fractional voxel index.
    [[nodiscard]] RAYSUM_HOST_DEVICE double across(double column, double step) const {
        return origin + column * perColumn + step * perStep;
    }
};

ParallelRays parallelRays(const SliceGrid& plane, const Detector& detector, double angleDeg, ProjectionMode mode);

} // namespace raysum
