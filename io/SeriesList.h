#pragma once

#include "core/compute/Progress.h"
#include "core/image/Volume.h"
#include "io/SourceSettings.h"

namespace raysum {

/// One of the series of a DICOM folder, or one of the datasets of an HDF5 file.
struct SeriesInfo {
    SourceSettings source; ///< Opens this series.
    std::string description;
    Size3 size;
    std::optional<Volume> thumbnail; ///< Its middle slice, at most 256 voxels wide and high. None if it cannot be read.
};

/// Largest first; none for a phantom. Throws Error.
std::vector<SeriesInfo> listSeries(const SourceSettings& source, const Progress& progress);

} // namespace raysum
