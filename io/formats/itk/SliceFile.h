#pragma once

#include "io/itk/ItkAdapter.h"
#include "io/support/bytes/ByteStream.h"

namespace raysum {

/// A file of a GE or Siemens scanner from before DICOM. Its pixels are big-endian int16.
struct SliceFile {
    Path path;
    ItkFormat format = ItkFormat::Ge5;
    ItkSliceHeader header;
    std::int64_t pixelOffset = 0;
    double intercept = 0;

    /// If not, `axes` and `centerMm` only place the slices of a series relative to each other.
    bool placed = false;
    PerAxis<Vec3> axes;
    Vec3 centerMm;
};

/// None for a file of another format. It needs the first 5,000 bytes.
std::optional<ItkFormat> sliceFileFormat(const FilePrefix& start);

/// None for a file of another format. Throws Error if it is damaged or compressed.
std::optional<SliceFile> readSliceFile(const Path& path);

} // namespace raysum
