#pragma once

#include "io/ImageReader.h"
#include "io/support/bytes/Files.h"

namespace raysum::raster {

/// Takes the spacing from the log of a Bruker or SkyScan scanner, if there is one among `files` for this slice.
void applySkyScanLog(const std::vector<Path>& files, const Path& slice, ImageInfo& header);

} // namespace raysum::raster
