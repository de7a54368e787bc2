#pragma once

#include "core/compute/ComputeContext.h"
#include "operations/reconstruction/ScanSetup.h"

namespace raysum {

/// A phantom as a scanner would measure it: counts under an uneven beam, with a dark current, photon noise, and columns
/// whose gain has drifted since the flats. Rows are projected when they are read.
std::unique_ptr<ScanReader> simulateScan(const ScanSetup& setup, const BackendChoice& backend,
                                         const Progress& progress);

} // namespace raysum
