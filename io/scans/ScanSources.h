#pragma once

#include "io/scans/ScanContents.h"
#include "io/support/bytes/Files.h"

namespace raysum::scans {

/// The .tlt or .rawtlt file beside an MRC stack.
std::optional<Path> tiltFileOf(const SourceSettings& source);

/// Any source, with all that it says of itself. It may hold no projections.
ScanContents openContents(const SourceSettings& source, const Progress& progress);

/// A file or a folder that is given as the flats or the darks of `scan`.
std::vector<ImageSubset> openReferenceSource(const std::string& path, Reference kind, const SourceSettings& scan,
                                             std::vector<std::string>& warnings, const Progress& progress);

} // namespace raysum::scans
