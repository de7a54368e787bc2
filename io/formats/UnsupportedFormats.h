#pragma once

#include "io/support/bytes/ByteStream.h"

namespace raysum {

/// Throws Error, saying what the file is and what to do, if it is of a well-known kind that holds no bare voxels.
void refuseUnsupportedFormat(const FilePrefix& start);

} // namespace raysum
