#pragma once

#include "operations/JobContext.h"
#include "operations/settings/CommandSettings.h"

namespace raysum {

struct WrittenReconstruction {
    WrittenImage image;
    Detector detector; ///< With the axis that was given, read or found.
    bool isScan = false;
    bool foundAxis = false;
    std::optional<double> residual; ///< SIRT's.
};

/// Reconstructs a measured scan, or saved sinograms, a block of slices at a time.
WrittenReconstruction writeReconstruction(const ReconstructSettings& settings, const JobContext& job);

} // namespace raysum
