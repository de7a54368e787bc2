#pragma once

#include "core/image/Volume.h"
#include "io/formats/dicom/Attributes.h"

#include <array>

namespace raysum::dicom {

/// One two-dimensional image: that of a plain file, or one of the many in a multi-frame file.
struct DicomImage {
    std::optional<Orientation> axes;          ///< Along a row, down a column, and their cross product.
    std::optional<Vec3> positionMm;           ///< Of the first pixel. Only together with the axes.
    PerAxis<std::optional<double>> spacingMm; ///< z is what the file states, for want of positions.
    std::optional<double> statedGapMm;        ///< Unlike spacingMm.z, never a thickness.
    double shearCosine = 0;                   ///< Of the angle between rows and columns.
    std::uint32_t segment = 0;                ///< Its number, in a segmentation.
    Rescale rescale;
    bool statesHounsfield = false;
    std::array<double, 4> acquisitionOrder{}; ///< Orders the images that lie at one position, or at none.
};

/// The file's `count` images, in its own order.
std::vector<DicomImage> describeImages(const Attributes& file, std::int64_t count);

} // namespace raysum::dicom
