#pragma once

#include "io/ImageReader.h"
#include "io/formats/dicom/series/Series.h"

namespace raysum::dicom {

/// Segments and echoes become channels. All other frames are time points, with their times if the images state them.
void describeFrames(const DicomStack& stack, ImageInfo& header);

} // namespace raysum::dicom
