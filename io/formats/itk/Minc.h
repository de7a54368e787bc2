#pragma once

#include "io/ImageReader.h"
#include "io/support/bytes/Files.h"

namespace raysum {

/// An HDF5 file with this dataset is a MINC 2 file.
inline constexpr const char* mincImagePath = "/minc-2.0/image/0/image";

/// Real values, along xspace, yspace and zspace in their rising direction, in whatever order they are stored.
/// The HDF5 library must not have the file open.
std::unique_ptr<ImageReader> openMinc(const Path& path);

} // namespace raysum
