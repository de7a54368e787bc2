#pragma once

#include "io/formats/dicom/Folder.h"

namespace raysum::dicom {

/// An image, and the file that holds it.
struct Slice {
    SharedFile file; ///< Null for a blank: an image that is missing, or that a segmentation leaves out.
    std::size_t index = 0;

    [[nodiscard]] bool isBlank() const { return !file; }
    [[nodiscard]] const DicomImage& image() const { return file->images[index]; }
};

/// Images that can form one volume: of one DICOM series, and alike in size, pixel spacing and orientation.
/// Or those of a DICOM series that each lie in a plane of their own, as localisers do.
/// A multi-frame file is never joined with other files, but mosaics are.
using Series = std::vector<Slice>;

bool belongTogether(const Slice& a, const Slice& b);

/// The series with the most images comes first, and segmentations last. Copies of a file count once.
/// Passes that one volume would mix are a series each, although their images belong together.
std::vector<Series> groupIntoSeries(const std::vector<SharedFile>& files);

/// Whether a series is one of several passes among `all`.
bool isPass(const Series& series, const std::vector<Series>& all);

/// Such as: CT, series 3: Head 2.5 mm. It never names the patient.
QString titleOf(const Series& series, const std::vector<Series>& all);

/// Such as: "CT, series 3: Head 2.5 mm" (512×512×40).
std::string describeSeries(const Series& series, const std::vector<Series>& all);

/// A series laid out as a volume.
struct DicomStack {
    std::vector<std::vector<Slice>> slices; ///< For each z, the image of each frame.
    std::vector<Vec3> positionsMm;          ///< For each z, along the images' own axes. Empty if unknown.
    std::vector<StoredSegment> segments;
    std::vector<std::string> warnings;
};

/// Orders images along their normal. Those that share a position become frames.
DicomStack stackSeries(Series series);

} // namespace raysum::dicom
