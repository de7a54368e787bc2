#pragma once

#include "operations/ProjectionSource.h"
#include "operations/display/ShownLayer.h"

namespace raysum {

/// What a picture of `project` or `sinogram` shows, as the window would: the source or each of its channels, the
/// overlays and the labels.
std::vector<ShownLayer> pictureLayers(Command command, const ProjectSettings& settings, ProjectionSource& source,
                                      const JobContext& job);

} // namespace raysum
