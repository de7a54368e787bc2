#pragma once

#include "operations/display/ImageRequest.h"
#include "operations/scan/ResolvedScan.h"

namespace raysum {

/// The images that the window needs for its state. While it is `playing`, a reconstruction is only part-built.
std::vector<ImageRequest> imageRequestsFor(const ViewerState& state, const ResolvedScan& scan, const Volume& volume,
                                           const Selection& selection, bool playing);

} // namespace raysum
