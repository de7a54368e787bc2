#include "operations/layers/LayerAppearance.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/phantoms/Phantoms.h"
#include "operations/Batch.h"
#include "operations/scan/ResolvedScan.h"
#include "operations/settings/LayerOptions.h"

#include <algorithm>

namespace raysum {
namespace {

constexpr Rgb pureGreen = 0xFF00FF00;
constexpr Rgb pureMagenta = 0xFFFF00FF;
constexpr Rgb pureCyan = 0xFF00FFFF;
constexpr Rgb pureYellow = 0xFFFFFF00;

/// Those of the file. One colour for all channels is its writer's default.
std::optional<Rgb> statedColor(const FrameAxes& axes, int channel) {
    const auto differs = [](const ChannelInfo& one, const ChannelInfo& next) { return one.color != next.color; };
    const bool areAlike =
        axes.channels.size() > 1 && std::ranges::adjacent_find(axes.channels, differs) == axes.channels.end();
    return channel < std::ssize(axes.channels) && !areAlike ? axes.channels[channel].color : std::nullopt;
}

/// The pairs and triples that microscopy journals ask for, and then colours of Okabe and Ito's palette.
Rgb defaultChannelColor(const FrameAxes& axes, int channel) {
    std::vector<Rgb> palette{pureCyan,   pureMagenta, pureYellow, 0xFFFFFFFF, 0xFFD55E00,
                             0xFF0072B2, 0xFF009E73,  0xFFE69F00, 0xFFCC79A7, 0xFF56B4E9};
    if (axes.channelCount == 2) {
        palette = {pureGreen, pureMagenta};
    }
    std::size_t place = 0;
    for (int other = 0; other < axes.channelCount; ++other) {
        if (const std::optional<Rgb> stated = statedColor(axes, other); !stated) {
            place += other < channel ? 1 : 0;
        } else if (palette.size() > 1) {
            std::erase(palette, *stated);
        }
    }
    return palette[place % palette.size()];
}

ColorMapping styledColors(const LayerStyle& style, const ColorMapping& byDefault) {
    return style.color || style.colorMap
               ? ColorMapping{.colorMap = style.colorMap.value_or(ColorMap::Gray), .tint = style.color}
               : byDefault;
}

ColorMapping overlayColors(const LayerStyle& style, std::size_t index) {
    constexpr std::array later{pureCyan, pureMagenta, pureGreen, pureYellow};
    return styledColors(style, index == 0 ? ColorMapping{.colorMap = ColorMap::Hot}
                                          : ColorMapping{.tint = later.at((index - 1) % later.size())});
}

Reduction reductionAlongAxis(ScanSettings scan, const Volume& volume) {
    scan.direction = AlongAxis{Axis::Z};
    return resolveScan(scan, volume).reduction;
}

/// From 0 where the values allow, since any other low end would change the hues.
Interval windowOfColorFile(std::span<const LayerValues> channels, const LayerValues& own) {
    const VolumeInfo& volume = *own.volume;
    if (volume.type == ScalarType::UInt8 && volume.rescale == Rescale() && showsVoxelValues(own.request)) {
        return {0, 255};
    }
    Interval window = own.sample->autoWindow();
    for (const LayerValues& other : channels) {
        if (other.sample != nullptr && reductionOf(other.request).mode == reductionOf(own.request).mode) {
            window = {std::min(window.low, other.sample->autoWindow().low),
                      std::max(window.high, other.sample->autoWindow().high)};
        }
    }
    return {reductionOf(own.request).mode == ProjectionMode::Xray ? window.low : std::min(window.low, 0.0),
            window.high};
}

} // namespace

void requireChannelsForStyles(const LayerSettings& layers, const FrameAxes& axes, const std::string& sourceName) {
    if (layers.allChannels && std::ssize(layers.channels) > axes.channelCount) {
        throw UsageError(formatted("--colors, --window or another list names {} channels, but {} has {}",
                                   layers.channels.size(), sourceName, axes.channelCount));
    }
}

std::string layerName(const std::string& volumeName) {
    return volumeName.empty() || isPhantom(volumeName) ? volumeName : sourceName(volumeName);
}

LayerStyle channelStyle(const LayerSettings& layers, int channel) {
    return channel < std::ssize(layers.channels) ? layers.channels[channel] : LayerStyle();
}

LayerAppearance channelAppearance(const LayerSettings& layers, const FrameAxes& axes, int channel) {
    const LayerStyle style = channelStyle(layers, channel);
    const std::string name = channel < std::ssize(axes.channels) ? axes.channels[channel].name : "";
    const std::optional<Rgb> stated = statedColor(axes, channel);
    return {name.empty() ? formatted("Channel {}", channel) : name, Blending::Additive, style.opacity.value_or(1),
            styledColors(style, {.tint = stated ? *stated : defaultChannelColor(axes, channel)})};
}

LayerAppearance overlayAppearance(const LayerStyle& style, std::size_t index, const VolumeInfo& overlay) {
    return {layerName(overlay.name), Blending::Translucent, style.opacity.value_or(0.6), overlayColors(style, index)};
}

LayerAppearance labelAppearance(const LabelSettings& labels) {
    return {sourceName(labels.path), labels.filled ? Blending::LabelAreas : Blending::LabelOutlines,
            labels.opacity.value_or(labels.filled ? 0.4 : 1)};
}

Reduction channelReduction(const LayerStyle& style, const ScanSettings& scan, const ProjectionRequest& baseRequest,
                           const Volume& channel) {
    const Reduction& ofScan = reductionOf(baseRequest);
    const ProjectionMode mode = style.mode.value_or(ofScan.mode);
    if (mode == ProjectionMode::Median && !std::holds_alternative<AxisProjectionRequest>(baseRequest)) {
        return {ProjectionMode::Mean};
    }
    // The scale of an X-ray may come from the values, which differ from channel to channel.
    return mode == ofScan.mode && mode != ProjectionMode::Xray
               ? ofScan
               : reductionAlongAxis({.mode = mode, .background = scan.background, .xray = scan.xray}, channel);
}

Reduction overlayReduction(const LayerStyle& style, const Volume& overlay) {
    return reductionAlongAxis({.mode = style.mode.value_or(ProjectionMode::Max)}, overlay);
}

ResolvedColorMapping channelColorMapping(const LayerSettings& layers, const FrameAxes& axes, int channel, ViewName view,
                                         const DisplaySettings& display, std::span<const LayerValues> channels) {
    const LayerValues& own = channels[channel];
    const ColorMapping colors = channelAppearance(layers, axes, channel).colors;
    DisplaySettings ofChannel = display;
    ofChannel.colors.colorMap = colors.colorMap;
    ofChannel.colors.tint = colors.tint;
    if (const std::optional<Interval> window = channelStyle(layers, channel).*windowIn(view)) {
        ofChannel.window = window;
    }
    if (!axes.isColor || ofChannel.window) {
        return resolveColorMapping(ofChannel, *own.sample, own.request, *own.volume);
    }
    ValueSample shared({});
    shared.setAutoWindow(windowOfColorFile(channels, own));
    return resolveColorMapping(ofChannel, shared, own.request, *own.volume);
}

ResolvedColorMapping overlayColorMapping(const LayerStyle& style, std::size_t index, ViewName view,
                                         const LayerValues& overlay) {
    std::optional<Interval> window = style.*windowIn(view);
    if (!window && showsVoxelValues(overlay.request) &&
        traitsOf(style.mode.value_or(ProjectionMode::Max)).quantity == Quantity::VoxelValue) {
        window = style.projectionWindow;
    }
    if (!window) {
        constexpr double clearShare = 0.15;
        window = overlay.sample->autoWindow();
        window->low += clearShare * window->width();
    }
    return {*window, overlayColors(style, index)};
}

} // namespace raysum
