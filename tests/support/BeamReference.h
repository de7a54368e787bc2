#pragma once

#include "core/projection/ProjectionRequest.h"

namespace raysum::test {

/// From the source to a cell of the detector, in mm from the volume's centre along its storage axes.
struct Ray {
    Vec3 sourceMm;
    Vec3 cellMm;
};

/// The rays of a view with a fan or a cone, as [row, bin].
std::vector<Ray> raysOf(const Volume& volume, const ViewRequest& view);

/// That view's values, straight from their definition. It shares no arithmetic with the projectors.
std::vector<double> referenceBeamView(const Volume& volume, const ViewRequest& view);

} // namespace raysum::test
