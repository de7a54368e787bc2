#pragma once

#include "operations/scan/ResolvedScan.h"
#include "operations/settings/ViewerSettings.h"

namespace raysum {

/// Fills in what the viewer starts with: a direction, the background of a CT, and so on. `shown` is the view that is
/// drawn alone, if any. Throws UsageError for a position outside the volume.
ViewerState withViewerDefaults(ViewerState state, const VolumeInfo& volume, ViewName shown = ViewName::Window);

inline VolumePreset presetOf(const ViewSettings& views, const VolumeInfo& volume) {
    return views.preset.value_or(volume.hounsfield ? VolumePreset::Bone : VolumePreset::General);
}

} // namespace raysum
