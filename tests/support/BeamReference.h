#pragma once

#include "core/projection/ProjectionRequest.h"

namespace raysum::test {

/// From the source to a pixel of the detector, in mm from the volume's centre along its storage axes.
struct Ray {
    Vec3 sourceMm;
    Vec3 pixelMm;
};

/// The rays of a projection with a fan or a cone, as [row, column].
std::vector<Ray> raysOf(const Volume& volume, const RayProjectionRequest& view);

/// That projection's values, straight from their definition. It shares no arithmetic with the back ends.
std::vector<double> referenceBeamView(const Volume& volume, const RayProjectionRequest& view);

/// The same for the one view of a ProjectionGeometry, with parallel rays or a cone.
std::vector<double> referenceVectorView(const Volume& volume, const RayProjectionRequest& request);

} // namespace raysum::test
