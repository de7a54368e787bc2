#pragma once

#include "core/compute/Progress.h"
#include "io/LoadReport.h"
#include "io/SourceSettings.h"

namespace raysum {

struct LoadedMask {
    std::shared_ptr<const Volume> mask; ///< Selects where its real value is above 0.
    std::vector<std::string> warnings;  ///< Each names the mask.
};

/// Reads a file, a phantom or a list of points onto the grid of an opened volume, after its crop, downsampling and
/// binning. Where both state a position they are matched in the world, as docs/formats.md describes. Throws Error if
/// they cannot be matched.
LoadedMask loadMask(const std::string& path, const SourceSettings& ofVolume, const LoadReport& ofVolumeReport,
                    const Progress& progress);

} // namespace raysum
