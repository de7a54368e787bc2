#pragma once

#include "io/support/bytes/ByteStream.h"

namespace raysum {

/// Throws Error, saying what the file is and what to do, if it is of a well-known kind that no format reads.
void refuseUnsupportedFormat(const FilePrefix& start);

} // namespace raysum
