#pragma once

#include "io/formats/dicom/DicomFile.h"

namespace raysum::dicom {

/// Places and labels the images of a nuclear medicine file by its frame vectors. Leaves other files as they are.
void applyFrameVectors(const Attributes& attributes, DicomFile& file);

} // namespace raysum::dicom
