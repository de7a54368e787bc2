#pragma once

#include "io/formats/dicom/pixels/DicomPixels.h"

namespace raysum::dicom {

/// Decodes one image in RLE, JPEG, JPEG-LS or JPEG 2000. Colours come out interleaved. Throws Error.
void decompress(const std::string& encoded, const PixelFormat& format, std::span<std::byte> samples);

void decodeRle(std::string_view encoded, const PixelFormat& format, std::span<std::byte> samples);
void decodeJpegLs(std::string_view encoded, const PixelFormat& format, std::span<std::byte> samples);

inline constexpr const char* damagedPixels = "its compressed pixel data are damaged, or do not fit its header";

} // namespace raysum::dicom
