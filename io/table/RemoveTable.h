#pragma once

#include "core/compute/Progress.h"
#include "core/image/Volume.h"

namespace raysum {

/// Sets all but the patient to -1000 HU, in the voxels of `ct` themselves. If their type cannot hold that, the result
/// is a copy with real values as floats. It has no padding. Throws Error if there is no patient.
Volume removeTable(Volume ct, const Progress& progress);

/// What removeTable() needs beside the volume.
double bytesToRemoveTable(const VolumeInfo& ct);

} // namespace raysum
