#pragma once

#include "core/compute/Progress.h"
#include "core/statistics/Selection.h"
#include "io/SourceSettings.h"

namespace raysum {

/// Reads a mask for a volume, and crops, downsamples and bins it as `ofVolume` did that volume.
/// Throws Error, giving both sizes, where they differ.
std::shared_ptr<const Volume> loadMask(const std::string& path, const SourceSettings& ofVolume, const Volume& volume,
                                       const Progress& progress);

/// The options' thresholds and mask. `warn` gets the mask's warnings.
Selection loadSelection(const Options& options, const Volume& volume,
                        const std::function<void(const std::string&)>& warn);

} // namespace raysum
