#pragma once

#include "io/ImageWriter.h"
#include "io/support/StagedFolder.h"

namespace raysum {

/// Whether an output's name stands for a folder of TIFF slices.
inline bool namesSliceFolder(const std::string& path) {
    return path.ends_with('/');
}

/// The names of the slices that an earlier result has left in that folder.
QStringList writtenSlicesIn(const std::string& path);

/// A file for each slice, in the values' own type, since all slices of a folder must have the same.
void writeTiffSlices(const StagedFolder& folder, const ChunkedImage& values, const ImageMetadata& metadata);

} // namespace raysum
