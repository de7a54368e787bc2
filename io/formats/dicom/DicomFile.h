#pragma once

#include "core/Error.h"
#include "io/FrameAxes.h"
#include "io/formats/dicom/image/DicomImage.h"
#include "io/formats/dicom/pixels/DicomPixels.h"

#include <map>

namespace raysum::dicom {

/// What the header of one DICOM file says.
struct DicomFile {
    PixelData pixels;
    std::vector<DicomImage> images; ///< At least one.
    std::int64_t columns = 0;       ///< Of each image: in a mosaic, fewer than the pixel data have.
    std::int64_t rows = 0;
    bool isMosaic = false;
    std::optional<Interval> padding; ///< Stored values.
    QString seriesUid;
    QString instanceUid;
    QString modality;
    QString description;
    double seriesNumber = 0;
    bool isLocaliser = false;
    bool isSegmentation = false;
    std::map<std::uint32_t, Segment> segments; ///< By their numbers.
    std::vector<std::string> warnings;

    /// Why its pixels cannot be read. The file still counts in its series, which must not open without it.
    std::optional<std::string> error;

    [[nodiscard]] bool isMultiFrame() const { return images.size() > 1 && !isMosaic; }
};

/// A sound DICOM file that holds a report, a plan, contours or the like.
class NotAnImage : public Error {
public:
    using Error::Error;
};

/// How many of a file's first bytes startsAsDicom() needs.
inline constexpr std::size_t signatureBytes = 512;

/// Also true of old files that have no preamble.
bool startsAsDicom(std::string_view start);

/// Reads no pixels, where the encoding allows that. Throws NotAnImage, or Error for a damaged header.
DicomFile readFile(const Path& path);

} // namespace raysum::dicom
