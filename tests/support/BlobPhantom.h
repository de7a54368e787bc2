#pragma once

#include "core/reconstruction/Fbp.h"

namespace raysum::test {

// Two Gaussian blobs within 30 mm of the centre, whose line integrals are known exactly.

std::vector<double> blobSlice(const SliceGrid& plane);

/// In the mode `sum`, as Float64.
Array blobSinogram(const FbpParameters& geometry);

} // namespace raysum::test
