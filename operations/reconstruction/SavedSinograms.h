#pragma once

#include "operations/JobContext.h"
#include "operations/reconstruction/ReconstructVolume.h"
#include "operations/settings/CommandSettings.h"

namespace raysum {

/// The plan and the reader for a sinogram, or a stack of them [slice, angle, column], as `raysum sinogram` writes.
VolumeJob openSavedSinograms(const ReconstructSettings& settings, const JobContext& job);

} // namespace raysum
