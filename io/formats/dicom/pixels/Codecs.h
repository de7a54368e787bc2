#pragma once

#include "io/formats/dicom/pixels/DicomPixels.h"

namespace raysum::dicom {

/// Decodes one image in RLE, JPEG, JPEG-LS or JPEG 2000. Colours come out interleaved. Throws Error.
void decompress(const std::string& encoded, const PixelFormat& format, std::span<std::byte> samples);

} // namespace raysum::dicom
