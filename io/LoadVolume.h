#pragma once

#include "core/compute/Progress.h"
#include "core/image/SliceReadyCallback.h"
#include "io/LoadReport.h"
#include "io/SourceSettings.h"

namespace raysum {

/// Reads the whole of a VolumeLoader. Throws Error with a message that names the source and the cause.
LoadedVolume loadVolume(const SourceSettings& source, const Progress& progress,
                        const SliceReadyCallback& observer = {});

/// `stored` with the settings' spacing, crop and downsampling, but not their binning. The crop must lie within it.
ImageGeometry openedGeometry(const ImageGeometry& stored, const SourceSettings& source);

/// The same with their binning.
ImageGeometry binnedGeometry(const ImageGeometry& stored, const SourceSettings& source);

/// Patterns such as "*.nii.gz", for a file dialog.
std::vector<std::string> volumeFilePatterns();

} // namespace raysum
