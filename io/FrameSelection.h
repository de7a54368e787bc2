#pragma once

#include "io/ImageReader.h"
#include "io/LoadReport.h"
#include "io/SourceSettings.h"

namespace raysum {

/// What the header states, completed so that it accounts for every frame.
FrameAxes frameAxesOf(const ImageInfo& header);

FramePosition positionOf(const ImageInfo& header, const Frame& frame);

/// The frame that the settings' frame, channel and time pick. Throws UsageError if there is none.
Frame selectFrame(const ImageInfo& header, const SourceSettings& source);

} // namespace raysum
