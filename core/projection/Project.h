#pragma once

#include "core/compute/Backend.h"
#include "core/projection/ProjectionRequest.h"

namespace raysum {

/// Sums and integrals keep a volume's padding. So does an X-ray where that is air anyway.
PaddingRule paddingRule(const VolumeInfo& volume, const Reduction& reduction);

/// Returns when the result is complete. A request gives the same bytes each time, given enough memory. Leaving padding
/// out takes a masked copy, which a caller with many requests gets from a VolumeCache beforehand.
ImagePtr project(Backend& backend, const UploadedVolume& stored, const ProjectionRequest& request,
                 const Progress& progress);

/// How the slices of a sinogram are added up.
AxisProjectionRequest slabSumRequest(const RayProjectionRequest& sinogram);

/// The sinogram of that sum, as a volume of one slice across z with the spacing slabSumSpacingMm().
RayProjectionRequest slabSumSinogram(RayProjectionRequest sinogram);
Vec3 slabSumSpacingMm(const Vec3& spacingMm, Axis rotationAxis);

/// Makes a sum missing where the maximum of the same voxels is. Both are of Float64.
void keepMissingValues(Array& sums, const Array& maxima);

} // namespace raysum
