#pragma once

// What files become when the user adds or drops them without saying.

#include "core/compute/Progress.h"
#include "operations/settings/ViewerSettings.h"

namespace raysum {

struct LayerFile {
    std::string path;
    bool isLabelMap = false;
    bool isCt = false;
    std::int64_t voxelCount = 0;
};

/// Judges by some slices: a label map has whole numbers from 0 up, in regions of one value. A file that cannot be read
/// counts as an empty volume, and tells its error when it is opened.
LayerFile inspectLayerFile(const std::string& path, const Progress& progress);

/// The base is a CT, or else the finest volume. The first label map gives the labels, and all others are overlays.
ViewerState stateOfFiles(std::vector<LayerFile> files);

} // namespace raysum
