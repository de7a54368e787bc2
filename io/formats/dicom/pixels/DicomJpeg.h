#pragma once

#include "io/formats/dicom/pixels/Codecs.h"

namespace raysum::dicom {

/// Decodes lossy or lossless JPEG of 2 to 16 bits into colours of the model that the header states. Returns false for
/// the faulty Huffman tables of some old scanners. Throws Error for damage.
bool decodeJpeg(const std::string& encoded, const PixelFormat& format, std::span<std::byte> samples);

/// Decodes JPEG 2000, including HTJ2K. Throws Error.
void decodeJpeg2000(const std::string& encoded, const PixelFormat& format, std::span<std::byte> samples);

} // namespace raysum::dicom
