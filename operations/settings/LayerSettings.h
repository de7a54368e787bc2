#pragma once

#include "core/display/DisplaySettings.h"
#include "core/projection/ProjectionMode.h"

#include <string>
#include <vector>

namespace raysum {

/// How a channel or an overlay is projected and shown. What is unset comes from the file, or is automatic.
struct LayerStyle {
    bool hidden = false;
    std::optional<Rgb> color; ///< At most one of this and `colorMap` is set.
    std::optional<ColorMap> colorMap;
    std::optional<double> opacity;
    std::optional<ProjectionMode> mode; ///< By default the scan's for a channel, and the maximum for an overlay.
    std::optional<Interval> projectionWindow;
    std::optional<Interval> sliceWindow;
    std::optional<Interval> sinogramWindow;

    bool operator==(const LayerStyle&) const = default;
};

/// Another volume, on a grid of its own.
struct OverlaySettings {
    std::string path;
    LayerStyle style;

    bool operator==(const OverlaySettings&) const = default;
};

/// A segmentation, matched to the volume as a mask is.
struct LabelSettings {
    std::string path;                 ///< Empty for none.
    std::vector<std::int64_t> picked; ///< They select voxels as a mask does. Empty for no selection.
    bool hidden = false;
    bool filled = false; ///< Otherwise labels are outlines.
    std::optional<double> opacity;

    bool operator==(const LabelSettings&) const = default;
};

/// What is shown with, or in place of, the one frame that the source settings pick.
struct LayerSettings {
    bool allChannels = false;
    std::vector<LayerStyle> channels; ///< With `allChannels`. Those beyond its end have the default style.
    bool baseHidden = false;          ///< Without `allChannels`.
    std::vector<OverlaySettings> overlays;
    LabelSettings labels;

    bool operator==(const LayerSettings&) const = default;
};

} // namespace raysum
