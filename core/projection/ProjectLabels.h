#pragma once

#include "core/compute/Backend.h"
#include "core/image/PatientOrientation.h"

namespace raysum {

/// Whether indices or depths rise away from the viewer. A C-arm's picture is seen from its detector.
bool looksAlongRays(const ImageGeometry& volume, const ProjectionRequest& request,
                    std::optional<AnatomicalDirection> side);

/// The label that each ray meets first, coming from the viewer, or 0. Labels are the stored values of the nearest
/// voxels. The request's reduction is ignored, and `side` is that of imagePlane(). In a sinogram of several slices, the
/// first slice that has a label hides the others.
///
/// The result has the shape of project()'s. At an angle it is of Float32, which holds labels up to 2^24 exactly.
ImagePtr projectLabels(Backend& backend, const UploadedVolume& labels, const ProjectionRequest& request,
                       const Progress& progress, std::optional<AnatomicalDirection> side = std::nullopt);

} // namespace raysum
