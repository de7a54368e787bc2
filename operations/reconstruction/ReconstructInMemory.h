#pragma once

#include "operations/OpenVolume.h"
#include "operations/reconstruction/ViewedScan.h"

namespace raysum {

/// The whole volume, also on the GPU where it fits. Throws Error at once if it is too large for the memory.
OpenedVolume reconstructInMemory(const OpenedScan& scan, const ReconstructionSettings& settings,
                                 const BackendChoice& backend, const Progress& progress);

/// The middle slice by FBP on the CPU, at most `side` pixels wide.
Volume previewSlice(const OpenedScan& scan, std::int64_t side, const Progress& progress);

} // namespace raysum
