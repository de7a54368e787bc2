#pragma once

#include <cstdint>
#include <istream>

namespace raysum::dicom {

/// Whether an element before the pixel data claims far more bytes than the file has. GDCM would allocate and clear
/// them, up to 4 GiB, before it noticed. Big-endian and deflated files are not examined.
bool hasImpossibleLength(std::istream& file, std::int64_t fileSize);

} // namespace raysum::dicom
