#pragma once

#include "operations/scan/ResolvedScan.h"

namespace raysum {

/// Fills in the beam, the detector and the sinogram's rows of a fan or a cone, in a setup that is otherwise complete.
/// Throws UsageError for an impossible geometry.
void resolveBeam(ResolvedScan& scan, const Options& options, const Volume& volume);

/// A fan or a cone looks from a side by turning to it. The options stay as they are for parallel rays, with a slab or a
/// median, and for a side that lies along the axis of rotation.
Options withBeamTurnedToSide(Options options, const Volume& volume);

} // namespace raysum
