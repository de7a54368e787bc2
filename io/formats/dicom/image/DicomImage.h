#pragma once

#include "io/formats/dicom/image/FrameLabels.h"
#include "io/formats/dicom/image/ValueScale.h"

#include <compare>

namespace raysum::dicom {

/// The numbers that put images in the order of their acquisition.
struct AcquisitionOrder {
    double time = 0;
    double echo = 0;
    double acquisition = 0;
    double instance = 0;
    double inFile = 0; ///< From 0. Slices and views of nuclear medicine count anew in each frame.

    auto operator<=>(const AcquisitionOrder&) const = default;
};

/// One two-dimensional image: that of a plain file, a tile of a mosaic, or one of the many in a multi-frame file.
struct DicomImage {
    std::optional<Orientation> axes;          ///< Along a row, down a column, and their cross product.
    std::optional<Vec3> positionMm;           ///< Of the first pixel. Only together with the axes.
    PerAxis<std::optional<double>> spacingMm; ///< z is what the file states, for want of positions.
    std::optional<double> statedGapMm;        ///< Unlike spacingMm.z, never a thickness.
    std::optional<double> thicknessMm;
    double shearCosine = 0;    ///< Of the angle between rows and columns.
    std::uint32_t segment = 0; ///< Its number, in a segmentation.
    ImageScales scales;
    FrameLabels labels;
    AcquisitionOrder order;
    double timeOfDay = 0; ///< Of the acquisition, as HHMMSS.
    double triggerTimeMs = 0;
    double referenceTimeMs = 0; ///< Of PET, since the start of the series.
    double echoTimeMs = 0;
};

std::optional<Vec3> readPosition(const Attributes& attributes);

/// Sets the axes, the shear and the position.
void readPlane(const Attributes& withOrientation, const Attributes& withPosition, DicomImage& image);

/// The file's `count` images, in its own order.
std::vector<DicomImage> describeImages(const Attributes& file, std::int64_t count);

} // namespace raysum::dicom
