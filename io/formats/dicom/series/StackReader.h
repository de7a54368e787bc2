#pragma once

#include "io/ImageReader.h"
#include "io/formats/dicom/series/Series.h"

namespace raysum::dicom {

/// A reader that decodes the slices in parallel. Throws Error if a file of the series has a fault.
std::unique_ptr<ImageReader> openSeries(const Series& series, int seriesCount, std::vector<std::string> warnings);

} // namespace raysum::dicom
