#pragma once

#include "io/formats/dicom/Image.h"
#include "io/formats/dicom/Pixels.h"

namespace raysum::dicom {

/// What the header of one DICOM file says.
struct File {
    PixelData pixels;
    std::vector<Image> images; ///< At least one.
    QString seriesUid;
    QString instanceUid;
    QString modality;
    QString description;
    double seriesNumber = 0;
    std::vector<std::string> warnings;

    /// Why its pixels cannot be read. The file still counts in its series, which must not open without it.
    std::optional<std::string> fault;
};

/// How many of a file's first bytes startsAsDicom() needs.
inline constexpr std::size_t signatureBytes = 132;

/// Also true of old files that have no preamble.
bool startsAsDicom(std::string_view start);

/// Reads no pixels, where the encoding allows that. Throws Error for a damaged header, and for a file that is not an
/// image.
File readFile(const Path& path);

} // namespace raysum::dicom
