#pragma once

#include "operations/settings/ViewerSettings.h"
#include "ui/model/TimePoint.h"

namespace raysum {

/// What a session shows, or is about to show. It holds no voxels.
struct SessionSnapshot {
    ViewerState state;
    /// Set if the source had yet to be read, so that the state still lacks the defaults that depend on it.
    std::optional<ChannelChoice> toOpen;
    /// Tells the volumes of a session apart. Snapshots of the same one differ by edits alone.
    int volumeNumber = 0;
    /// Set for a volume that is in no file, and has to be reconstructed again.
    std::shared_ptr<const ViewerState> reconstructedFrom;

    bool operator==(const SessionSnapshot&) const = default;
};

} // namespace raysum
