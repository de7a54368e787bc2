#pragma once

#include "io/reading/Files.h"

namespace raysum::dicom {

/// Whether an element before the pixel data claims far more bytes than the file has. GDCM would allocate and clear
/// them, up to 4 GiB, before it noticed. Big-endian and deflated files are not examined.
bool hasImpossibleLength(const Path& path);

} // namespace raysum::dicom
