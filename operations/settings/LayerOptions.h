#pragma once

#include "operations/settings/ViewerSettings.h"

namespace raysum {

/// Each has options of its own: --overlay, --overlay2 and so on. A saved view holds no more.
inline constexpr std::size_t mostOverlays = 8;

/// "overlay", "overlay2" and so on.
std::string overlayOptionName(std::size_t index);

/// A layer's window in a view. As in ViewSettings, the 3D view and the window as a whole go by the projection's.
std::optional<Interval> LayerStyle::* windowIn(ViewName view);

/// --channel and --time. They take `all` where there is a field for it.
void addFrameOptions(OptionList& list, SourceSettings& source, bool* allChannels = nullptr, bool* allTimes = nullptr);

/// --labels, --label, and in a command that draws them, how labels look.
void addOptions(OptionList& list, LabelSettings& labels);

/// What the options of the channels act on.
struct LayerOptionTargets {
    const SourceSettings* source = nullptr;
    LayerSettings* layers = nullptr;
    /// The view that options without a prefix are for. It is asked each time, since another option may set it.
    std::function<ViewName()> view;
    std::function<DisplaySettings&(ViewName)> display;
};

/// The display options of that view, with one --window for all channels or one for each.
void addDisplayOptions(OptionList& list, const LayerOptionTargets& targets, const std::string& prefix = {});

/// Those of channels, overlays and labels. They come after the display options.
void addLayerOptions(OptionList& list, const LayerOptionTargets& targets);

} // namespace raysum
