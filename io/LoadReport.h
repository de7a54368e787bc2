#pragma once

#include "core/binning/BinningJob.h"
#include "core/image/Volume.h"
#include "io/FrameAxes.h"
#include "io/SinogramMetadata.h"
#include "io/support/bytes/FileChangeDetector.h"

namespace raysum {

struct FramePosition {
    int channel = 0;
    int time = 0;
};

/// What was found out about a source while it was opened.
struct LoadReport {
    /// The whole source on its regular grid, as the file places it: before --spacing, crop, downsampling and binning.
    ImageGeometry stored;
    Vec3 spacingUnitMm{1, 1, 1}; ///< What --spacing counts in: a list of points has units of its own.
    std::optional<BinningCounts> binningCounts;
    int frameCount = 1;
    /// With an entry for each channel, unless there are over 65,536.
    FrameAxes frameAxes{.channels = std::vector<ChannelInfo>(1)};
    FramePosition position; ///< Of the frame that was read.
    std::vector<StoredSegment> segments;
    int seriesCount = 1;
    std::vector<ImageGeometry> levels;        ///< As in ImageInfo.
    std::optional<SinogramMetadata> sinogram; ///< After any crop.
    std::vector<std::string> warnings;
    FileChangeDetector files;
};

struct LoadedVolume {
    Volume volume;
    LoadReport report;
};

} // namespace raysum
