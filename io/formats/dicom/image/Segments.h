#pragma once

#include "io/FrameAxes.h"
#include "io/formats/dicom/Attributes.h"

#include <map>

namespace raysum::dicom {

/// The names and display colours of a segmentation's segments, by their numbers.
std::map<std::uint32_t, Segment> readSegments(const Attributes& file);

} // namespace raysum::dicom
