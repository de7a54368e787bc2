#pragma once

#include "core/compute/Progress.h"
#include "core/projection/ProjectionRequest.h"
#include "io/ImageWriter.h"

#include <functional>

namespace raysum {

/// For the views in a file, onto detectors of one size. Throws Error.
RayProjectionRequest viewListRequest(ProjectionGeometry inWorld, const ImageGeometry& volume,
                                     const Reduction& reduction, const std::optional<Interval>& depthMm);

using ProjectViews = std::function<Array(const ProjectionRequest&, const Progress&)>;

/// Thousands of views can be far larger than their volume, so they are made a few at a time.
void produceViewList(const RayProjectionRequest& request, const ProjectViews& project, const ChunkedImage::Take& take,
                     const Progress& progress);

} // namespace raysum
