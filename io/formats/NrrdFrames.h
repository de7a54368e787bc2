#pragma once

#include "io/ImageReader.h"
#include "io/support/TextHeader.h"

namespace raysum {

/// An axis of a NRRD file that does not run through space.
struct NrrdFrameAxis {
    std::int64_t size = 1;
    QString kind;
    QString label;
    double spacing = 0;
    QString unit;
    bool isWithinVoxel = false; ///< It comes before x.
};

/// Records channels and times, and the segments of 3D Slicer's .seg.nrrd. The fastest axis comes first.
void describeNrrdFrames(const HeaderFields& fields, const std::vector<NrrdFrameAxis>& axes, ImageInfo& header);

} // namespace raysum
