#pragma once

#include "core/compute/Progress.h"
#include "core/image/SliceReadyCallback.h"
#include "core/image/Volume.h"
#include "io/SourceSettings.h"

namespace raysum {

/// Reads the whole of a VolumeLoader. Throws Error with a message that names the source and the cause.
Volume loadVolume(const SourceSettings& source, const Progress& progress, const SliceReadyCallback& observer = {});

/// Patterns such as "*.nii.gz", for a file dialog.
std::vector<std::string> volumeFilePatterns();

} // namespace raysum
