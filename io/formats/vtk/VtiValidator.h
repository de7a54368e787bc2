#pragma once

#include "io/support/bytes/Files.h"

namespace raysum {

/// VTK's reader believes a .vti file: it allocates what that announces, divides by its block size, recurses as deep as
/// its elements go, and leaves voxels undefined that no piece covers. This throws Error for such a file.
void validateVti(const Path& path);

} // namespace raysum
