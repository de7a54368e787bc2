#pragma once

#include "core/display/RenderVolume.h"
#include "operations/OpenVolume.h"
#include "operations/reconstruction/ViewedScan.h"

namespace raysum {

/// All that the window reads of a source for one time. Overlays and labels are the same at all times, and are kept
/// in AddedLayers.
struct TimePoint {
    /// Every channel, all on one grid, or the one frame that the source picks.
    std::vector<OpenedVolume> channels;
    /// One for each channel, or none. The document then makes them.
    std::vector<std::shared_ptr<const RenderVolume>> renderVolumes;
    /// For a measured scan, whose one channel has no voxels.
    OpenedScan scan;
    /// For a volume that is in no file: the state of the scan that it was made from.
    std::shared_ptr<const ViewerState> reconstructedFrom;

    [[nodiscard]] const Volume& volume() const { return channels.front().volume; }
    [[nodiscard]] const LoadReport& report() const { return channels.front().report; }
};

/// Safe on any thread, and touches no state, so it may be called ahead. Throws Error.
TimePoint readTimePoint(const SourceSettings& source, bool allChannels, const BackendChoice& backend,
                        const Progress& progress);

/// `AllIfTheyFit` gives the first channel alone, with a warning, where there are too many to tell apart or to hold.
enum class ChannelChoice : std::uint8_t { Picked, All, AllIfTheyFit };

/// The same for a source that is not open yet. It changes `source` to the level of a pyramid that it has picked.
TimePoint readFirstTimePoint(SourceSettings& source, ChannelChoice channels, const BackendChoice& backend,
                             const Progress& progress);

/// Fills in what openViewedScan() does.
TimePoint readScan(ViewerState& state, const BackendChoice& backend, const Progress& progress);

} // namespace raysum
