#pragma once

#include "core/compute/Backend.h"
#include "core/projection/ProjectionRequest.h"

namespace raysum {

/// The same rays, reduced in another way.
ProjectionRequest withReduction(ProjectionRequest request, const Reduction& reduction);

/// An overlay along the world rays of a request for `base`: an image of the shape of that request's result, sampled on
/// the overlay's own grid. A ray that misses the overlay gives what one that misses a volume does. A slab limits the
/// overlay too, unless it is the whole base. For a slice, `reduction` is that of the base's request.
ImagePtr projectOverlay(Backend& backend, const UploadedVolume& overlay, const VolumeInfo& base,
                        const ProjectionRequest& baseRequest, const Reduction& reduction, const Progress& progress);

} // namespace raysum
