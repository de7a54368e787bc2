#pragma once

#include "core/image/VolumeStatistics.h"
#include "io/ImageWriter.h"
#include "io/LoadReport.h"
#include "operations/JobContext.h"
#include "operations/settings/CommandSettings.h"

namespace raysum {

struct VolumeDescription {
    VolumeInfo info;
    LoadReport report;
    VolumeStatistics values;
};

/// Of the volume as it is stored, read a slab at a time.
VolumeDescription describeVolume(SourceSettings source, const JobContext& job);

struct ConvertedVolume {
    WrittenImage image;
    std::optional<BinningCounts> binningCounts;
};

/// Writes the volume that `convert`, `remap` or `grid` opens. One that needs no binning need not fit in memory.
ConvertedVolume convertVolume(Command command, const VolumeSettings& settings, const JobContext& job);

/// What `convert` would store with a volume that is open in the window, without a spacing that was only assumed.
ImageMetadata metadataOfOpened(const VolumeInfo& volume, const LoadReport& report, SourceSettings source,
                               const std::string& path);

/// One warning if the format that `path` names drops a patient's orientation, and otherwise none.
std::vector<std::string> lostPositionWarnings(const ImageGeometry& geometry, const std::string& path);

/// The same if the format cannot tell channels and time from space.
std::vector<std::string> lostFrameWarnings(const ImageGeometry& geometry, const std::string& path);

} // namespace raysum
