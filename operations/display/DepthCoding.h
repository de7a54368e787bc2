#pragma once

#include "core/compute/Image.h"
#include "core/image/PatientOrientation.h"
#include "core/projection/ProjectionRequest.h"

namespace raysum {

/// Where each ray meets its maximum. It gives the hue, and the maximum gives the brightness.
struct DepthCoding {
    ImagePtr depths;
    DisplayBuffer pixels;
    Interval range;   ///< The values of `depths` at the near and at the far end of the hues, so it may fall.
    Interval rangeMm; ///< For the depth bar, rising away from the viewer: from the nearest slice, or the centre.
};

/// The request that gives the brightness of one whose mode is Depth. Other requests stay as they are.
ProjectionRequest brightnessRequest(ProjectionRequest request);

/// For `depths`, the two-dimensional result of `request`. The hues span its slab, as far as that lies in the volume.
DepthCoding depthCodingOf(ImagePtr depths, const ImageGeometry& volume, const ProjectionRequest& request,
                          std::optional<AnatomicalDirection> side, MemorySpace memory = MemorySpace::Host);

} // namespace raysum
