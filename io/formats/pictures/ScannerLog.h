#pragma once

#include "io/reading/VolumeReader.h"
#include "io/reading/bytes/Files.h"

namespace raysum::pictures {

/// Takes the spacing from the log of a Bruker or SkyScan scanner, if there is one among `files` for this slice.
void applyScannerLog(const std::vector<Path>& files, const Path& slice, VolumeHeader& header);

} // namespace raysum::pictures
