#pragma once

#include "operations/scan/ResolvedScan.h"
#include "ui/model/ImageRequest.h"

namespace raysum {

/// The pictures that the window needs for its state. While it is `playing`, a reconstruction is only part-built.
std::vector<ImageRequest> imageRequestsFor(const Options& options, const ResolvedScan& scan, const Volume& volume,
                                           const Selection& selection, bool playing);

} // namespace raysum
