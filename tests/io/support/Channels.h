#pragma once

#include "tests/io/support/TempFiles.h"

namespace raysum::test {

/// Such as "DAPI#0000ff, -" for two channels, of which the second has neither name nor colour, and then any times, as
/// in " at 0 1.5 s".
QString describeFrameAxes(const FrameAxes& axes);

/// The first voxel of each channel of each time point, such as "0 1 | 2 3" for two of each.
QString firstVoxels(const TempFiles& temp, const QString& name, SourceSettings options = {});

} // namespace raysum::test
