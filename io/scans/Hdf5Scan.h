#pragma once

#include "io/scans/ScanContents.h"

namespace raysum::scans {

// Data Exchange, and NeXus with an image_key.

/// Throws Error for a file that cannot be read.
bool isHdf5Scan(const SourceSettings& source);

/// None for any other source. Every Error names the file and the cause.
std::optional<ScanContents> openHdf5Scan(const SourceSettings& source);

} // namespace raysum::scans
