#pragma once

#include "operations/scan/ResolvedScan.h"

namespace raysum {

/// Fills in the beam, the detector and the sinogram's rows of a fan or a cone, in a scan that is otherwise complete.
/// Throws UsageError for an impossible geometry.
void resolveBeam(ResolvedScan& scan, const ScanSettings& settings, const VolumeInfo& volume);

/// Turns a fan or a cone that is to look from a side to that angle. The settings stay as they are for parallel rays,
/// with a slab or a median, and for a side that lies along the rotation axis.
ScanSettings withBeamTurnedToSide(ScanSettings settings, const VolumeInfo& volume);

} // namespace raysum
