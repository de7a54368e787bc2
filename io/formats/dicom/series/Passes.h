#pragma once

#include "io/formats/dicom/series/Series.h"

namespace raysum::dicom {

/// Parts acquisitions whose slices interleave or overlap, which one volume would mix. Acquisitions at the same
/// positions stay together, to become frames, and so do those that abut, or that are the packages of one scan.
std::vector<Series> separatePasses(const Series& series);

} // namespace raysum::dicom
