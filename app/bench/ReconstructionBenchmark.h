#pragma once

#include "core/compute/Backend.h"
#include "core/reconstruction/ScanGeometry.h"

namespace raysum {

/// Projections of uniform noise.
Array noiseScan(const ScanGeometry& geometry);

/// Compares some voxels with convolutions and sums in double precision, which share no code with either back end. The
/// views must be even over half a turn of parallel rays or a full turn of a cone. Gives the largest difference as a
/// fraction of the peak.
double errorOfFbp(const ScanGeometry& geometry, const Array& scan, const Array& volume);

/// From and to host memory.
Array sirtOf(Backend& backend, const ScanGeometry& geometry, const Array& scan, int iterations);

/// Compares the first slice of parallel rays with what the CPU makes of that row alone, for which it takes other
/// kernels.
double errorOfSirt(const ScanGeometry& geometry, const Array& scan, const Array& volume, int iterations);

} // namespace raysum
