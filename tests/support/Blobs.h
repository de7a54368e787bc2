#pragma once

#include "core/reconstruction/Reconstruct.h"

namespace raysum::test {

// Two Gaussian blobs within 30 mm of the centre, whose line integrals are known exactly.

std::vector<double> blobSlice(const SlicePlane& plane);

/// In the mode `sum`, as Float64.
Array blobSinogram(const Reconstruction& geometry);

} // namespace raysum::test
