#pragma once

// What a LayerStyle means for one file, with every default filled in.

#include "operations/display/ShownLayer.h"
#include "operations/settings/ViewerSettings.h"

namespace raysum {

/// Whether the source opens as several layers. One channel is a plain volume, even with `allChannels`.
inline bool showsChannels(const LayerSettings& layers, const FrameAxes& axes) {
    return layers.allChannels && axes.channelCount > 1;
}

/// Throws UsageError if there are styles for more channels than the source has.
void requireChannelsForStyles(const LayerSettings& layers, const FrameAxes& axes, const std::string& sourceName);

/// A file's name without its extensions.
std::string layerName(const std::string& volumeName);

LayerStyle channelStyle(const LayerSettings& layers, int channel);

/// What is the same in all views, and needs no values.
struct LayerAppearance {
    std::string name;
    Blending blending = Blending::Opaque;
    double opacity = 1;
    ColorMapping colors; ///< Its `tint`, or else its `colorMap`.
};

/// Where neither the style nor the file has a colour, it gets one that the colour-blind can tell from the others.
LayerAppearance channelAppearance(const LayerSettings& layers, const FrameAxes& axes, int channel);
/// `index` is its place among the overlays.
LayerAppearance overlayAppearance(const LayerStyle& style, std::size_t index, const VolumeInfo& overlay);
/// Labels have their colours in their segments.
LayerAppearance labelAppearance(const LabelSettings& labels);

// For a projection, a sinogram or a profile: a slice keeps the reduction of its request. An X-ray of unknown units
// looks at the voxels, so keep the result.

/// `baseRequest` has the scan's reduction, which is also the result unless the style has another mode.
Reduction channelReduction(const LayerStyle& style, const ScanSettings& scan, const ProjectionRequest& baseRequest,
                           const Volume& channel);
/// The scan's background and units are the base's, and do not apply.
Reduction overlayReduction(const LayerStyle& style, const Volume& overlay);

/// One layer's values in one view.
struct LayerValues {
    const ValueSample* sample = nullptr; ///< Null for a layer that is not shown.
    ProjectionRequest request;           ///< The base's, withReduction() of the layer.
    const VolumeInfo* volume = nullptr;
};

/// `channels` has an entry for each channel, since those of a colour file share their automatic window. The window is
/// the channel's own for that view, or else that of `display`, whose gamma and logarithm apply to all.
ResolvedColorMapping channelColorMapping(const LayerSettings& layers, const FrameAxes& axes, int channel, ViewName view,
                                         const DisplaySettings& display, std::span<const LayerValues> channels);

/// A view without a window of its own takes the projection's, where both show values on the voxels' scale. The
/// automatic window leaves the background clear.
ResolvedColorMapping overlayColorMapping(const LayerStyle& style, std::size_t index, ViewName view,
                                         const LayerValues& overlay);

} // namespace raysum
