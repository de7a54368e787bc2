#pragma once

#include "core/compute/Backend.h"
#include "io/LoadLabels.h"

namespace raysum {

struct LabelStatistics {
    Segment segment;
    Statistics statistics;
};

/// Of the selected voxels of each label, in rising order and in one pass. `uploaded` is `volume` on the back end. With
/// labels `picked`, only those are listed.
std::vector<LabelStatistics> labelStatistics(Backend& backend, const UploadedVolume& uploaded, const Volume& volume,
                                             Selection selection, const LoadedLabels& labels,
                                             std::span<const std::int64_t> picked, const Progress& progress);

} // namespace raysum
