#pragma once

#include "io/formats/dicom/DicomFile.h"

namespace raysum::dicom {

/// Replaces the one image of a Siemens mosaic or a UIH grid by its tiles, or warns that it cannot.
/// Leaves other files as they are.
void unpackMosaic(const Attributes& attributes, DicomFile& file);

/// Copies a tile out of the values of the whole image, which take as many bytes each as the tile's.
void copyTile(const DicomFile& file, std::size_t tile, std::span<const std::byte> whole, std::span<std::byte> voxels);

} // namespace raysum::dicom
