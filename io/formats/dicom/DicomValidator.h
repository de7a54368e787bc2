#pragma once

#include <cstdint>
#include <istream>
#include <optional>
#include <string_view>

namespace raysum::dicom {

// GDCM believes what elements say. It allocates and clears up to 4 GiB for one before it notices that the file is
// shorter, and it follows sequences within sequences until the stack overflows. These functions go first, and throw
// Error for either.

struct Extent {
    std::size_t largestBlockBytes = 0;       ///< The most that GDCM can need at once: its AllocationLimit.
    std::optional<std::int64_t> pixelsStart; ///< Of the pixel data's value, unless the file is deflated.
};

/// Examines a file up to its pixel data, or with `withPixels` to its end.
Extent checkElements(std::istream& file, std::int64_t fileSize, bool withPixels);

/// For a sequence that states no type, which GDCM keeps as bytes until it is asked for the items.
Extent checkItems(std::string_view bytes);

} // namespace raysum::dicom
