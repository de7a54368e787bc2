#pragma once

#include "io/formats/dicom/series/Series.h"

namespace raysum::dicom {

/// Turns a stack that has the images of a segmentation at their positions into one with a frame for each segment.
/// Writers leave out empty images, so these, and whole empty slices between the others, come back as blanks.
void arrangeSegments(DicomStack& stack);

} // namespace raysum::dicom
