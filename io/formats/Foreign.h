#pragma once

#include "io/reading/bytes/ByteStream.h"

namespace raysum {

/// Throws Error, saying what the file is and what to do, if it is of a well-known kind that holds no bare voxels.
void refuseForeign(const FileStart& start);

} // namespace raysum
