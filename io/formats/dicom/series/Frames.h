#pragma once

#include "io/formats/dicom/series/Series.h"

namespace raysum::dicom {

/// Where the images of a series lie along their normal.
struct Positions {
    std::vector<double> depthsMm;     ///< Rising, and each only once.
    std::vector<std::size_t> ofImage; ///< Into depthsMm.
};

/// For images that are alike and have positions.
Positions positionsOf(const Series& series);

/// Deals the images at each position into frames, by what tells them apart. Sets the slices and the warnings.
DicomStack dealIntoFrames(const Series& series, const Positions& positions);

} // namespace raysum::dicom
