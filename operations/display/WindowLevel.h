#pragma once

#include "core/display/ValueSample.h"
#include "operations/display/Composite.h"

namespace raysum {

/// The window after a drag. `widening` and `raising` count in lengths of drag that would move the level by the whole
/// window. Both act on the scale of the colours, be it linear or not, so that a short drag changes each gray by little.
Interval draggedWindow(const ResolvedColorMapping& start, const ValueSample& values, double widening, double raising);

} // namespace raysum
