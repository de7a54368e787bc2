#pragma once

#include "operations/scan/ResolvedScan.h"
#include "operations/settings/ViewerSettings.h"

namespace raysum {

inline constexpr std::array viewsWithDisplaySettings{ViewName::Projection, ViewName::Slice, ViewName::Sinogram,
                                                     ViewName::Reconstruction, ViewName::Fourier};

/// Forgets what no longer fits a view after a change: an unlocked window when the values have become another quantity,
/// and the line, the rulers and the zoom when the image has become another plane.
void invalidateDisplaySettings(ViewSettings& views, const ResolvedScan& before, const ResolvedScan& after,
                               const ImageGeometry& volume);

/// The same for the windows of channels and overlays, each of which may have a mode of its own.
void invalidateLayerWindows(ViewerState& state, const ResolvedScan& before, const ResolvedScan& after,
                            const ImageGeometry& volume);

} // namespace raysum
