#pragma once

#include "core/compute/Progress.h"
#include "core/image/Array.h"

namespace raysum::phantom {

/// The high-contrast Shepp-Logan phantom in float32, each ellipse given a depth. Its middle slice is the usual 2D
/// phantom.
Array sheppLogan(std::int64_t size, const Progress& progress);

/// A float32 ball of ones in the middle plane. Its radius is size/32, and its centre lies size/4 along x and size/8
/// along y from the volume's.
Array bead(std::int64_t size, const Progress& progress);

} // namespace raysum::phantom
