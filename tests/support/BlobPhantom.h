#pragma once

#include "core/image/Array.h"
#include "core/reconstruction/ScanGeometry.h"

namespace raysum::test {

// Two Gaussian blobs within 30 mm of the centre, whose line integrals are known exactly.

/// The geometry's slices.
std::vector<double> blobVolume(const ScanGeometry& geometry);

/// Line integrals, as Float32 [row, view, column]. The rotation axis lies tan(`tiltDeg`) further for each row down.
Array blobScan(const ScanGeometry& geometry, double tiltDeg = 0);

} // namespace raysum::test
