#pragma once

#include <cstdint>
#include <istream>
#include <optional>
#include <string>
#include <string_view>

namespace raysum::dicom {

// GDCM believes what elements say. It allocates and clears up to 4 GiB for one before it notices that the file is
// shorter, and it follows sequences within sequences until the stack overflows. These functions go first, and throw
// Error for either.

/// How a data set in an explicit transfer syntax really states its value representations (VRs). Left to find that out,
/// gdcm::Reader tries one encoding after another, and allocates whatever length it misreads.
enum class VrEncoding : std::uint8_t {
    AsStated,
    Mixed, ///< Some or all elements are implicit.
    Blank  ///< Some elements have an invalid VR before a length of 16 bits.
};

struct DataSetLayout {
    VrEncoding encoding = VrEncoding::AsStated;
    std::int64_t start = 0;
    std::string transferSyntax;              ///< Empty if the file states none.
    std::optional<std::int64_t> pixelsStart; ///< Of the pixel data's value, unless the file is deflated.
};

/// Examines a file up to its pixel data, or with `withPixels` to its end. Also throws Error if no encoding fits it.
DataSetLayout checkElements(std::istream& file, std::int64_t fileSize, bool withPixels);

/// For a sequence that states no VR, which GDCM keeps as bytes until it is asked for the items.
void checkItems(std::string_view bytes);

} // namespace raysum::dicom
