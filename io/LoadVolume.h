#pragma once

#include "core/options/SourceOptions.h"
#include "core/volume/SliceObserver.h"
#include "core/volume/Volume.h"
#include "core/work/Progress.h"

namespace raysum {

/// Reads the whole of a VolumeSource. Throws Error with a message that names the source and the cause.
Volume loadVolume(const SourceOptions& source, const Progress& progress, const SliceObserver& observer = {});

/// Patterns such as "*.nii.gz", for a file dialog.
std::vector<std::string> volumeFilePatterns();

} // namespace raysum
