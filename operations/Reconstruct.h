#pragma once

#include "operations/JobContext.h"
#include "operations/settings/CommandSettings.h"

namespace raysum {

struct WrittenReconstruction {
    WrittenImage image;
    double centerOffset = 0; ///< The one that was given, read or found.
};

/// Filtered back-projection of a parallel-beam sinogram, or of a stack of them a few at a time.
WrittenReconstruction writeReconstruction(const ReconstructSettings& settings, const JobContext& job);

} // namespace raysum
