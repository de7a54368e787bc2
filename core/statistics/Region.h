#pragma once

#include "core/options/ResolvedScan.h"
#include "core/statistics/Selection.h"

namespace raysum {

/// Whether the options have a threshold or a mask.
bool selects(const Options& options);

/// The part of a selection that lies in the projection's slab, be that along an axis or in depth.
Selection withinSlab(Selection selection, const ResolvedScan& scan, const Size3& size);

} // namespace raysum
