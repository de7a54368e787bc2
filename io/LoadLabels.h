#pragma once

#include "core/compute/Progress.h"
#include "io/LoadReport.h"
#include "io/SourceSettings.h"

namespace raysum {

struct LoadedLabels {
    /// Of the smallest unsigned type that holds them, without a rescale. 0 is no label.
    std::shared_ptr<const Volume> labels;
    std::vector<Segment> segments;     ///< Every label that is present, in rising order, each with a colour.
    std::vector<std::string> warnings; ///< Each names the file.
};

/// Reads a label map onto the grid of an opened volume, matched as loadMask() does. Segments that lie in several frames
/// become one map. Throws Error if it cannot be matched, or if its values are not whole numbers.
LoadedLabels loadLabels(const std::string& path, const SourceSettings& ofVolume, const LoadReport& ofVolumeReport,
                        const Progress& progress);

} // namespace raysum
