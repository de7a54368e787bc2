#pragma once

#include "core/compute/Backend.h"
#include "core/projection/ProjectionRequest.h"

namespace raysum {

/// Returns when the result is complete. The same request always gives the same bytes on one back end.
ImagePtr project(Backend& backend, const UploadedVolume& volume, const ProjectionRequest& request,
                 const Progress& progress);

/// How the slices of a sinogram are added up.
AxisProjectionRequest slabSumRequest(const RayProjectionRequest& sinogram);

/// The sinogram of that sum, as a volume of one slice across z with the spacing slabSumSpacingMm().
RayProjectionRequest slabSumSinogram(RayProjectionRequest sinogram);
Vec3 slabSumSpacingMm(const Vec3& spacingMm, Axis rotationAxis);

/// Makes a sum missing where the maximum of the same voxels is. Both are of Float64.
void keepMissingValues(Array& sums, const Array& maxima);

} // namespace raysum
