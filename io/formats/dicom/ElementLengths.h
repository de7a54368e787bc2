#pragma once

#include <cstdint>
#include <istream>
#include <optional>

namespace raysum::dicom {

struct ElementWalk {
    /// An element claims far more bytes than the file has. GDCM would allocate and clear them, up to 4 GiB, before it
    /// noticed.
    bool impossibleLength = false;
    std::optional<std::int64_t> firstPixels; ///< Where the value of the first pixel data starts, be they an icon's.
};

/// Follows the elements' lengths up to the first pixel data. Big-endian and deflated files are not examined.
ElementWalk walkElements(std::istream& file, std::int64_t fileSize);

} // namespace raysum::dicom
