#pragma once

#include "io/formats/tiff/RawTiff.h"
#include "io/formats/tiff/TiffStack.h"

namespace raysum::tiff {

// What instruments and their programs write into tags of their own.

/// A Zeiss LSM file as its CZ_LSMINFO lays it out. None for other files.
std::optional<TiffStack> lsmStack(const Path& path, RawTiff& file, const Progress& progress);

/// The planes and the calibration in MetaMorph's UIC tags, if the directory has any.
void applyStk(RawTiff& file, const RawTiff::Directory& directory, TiffStack& stack);

/// The pixel size of an electron microscope, whose resolution tags are those of a print.
void applyMicroscopePixelSize(RawTiff& file, const RawTiff::Directory& directory, TiffStack& stack);

/// GDAL's value for pixels without data.
void applyNoData(RawTiff& file, const RawTiff::Directory& directory, TiffStack& stack);

/// Warns where a program has laid out the planes in a way that is not read.
void warnOfVendorLayout(RawTiff& file, const RawTiff::Directory& directory, const Tags& tags, TiffStack& stack);

/// The colours and names of the channels, from ImageJ's lookup tables and slice labels.
void applyImageJChannels(RawTiff& file, const RawTiff::Directory& directory, TiffStack& stack);

} // namespace raysum::tiff
