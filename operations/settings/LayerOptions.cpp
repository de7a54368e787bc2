#include "operations/settings/LayerOptions.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/NumberText.h"
#include "operations/settings/ColorParsers.h"
#include "operations/settings/DisplayOptions.h"

#include <algorithm>
#include <ranges>

namespace raysum {
namespace {

constexpr std::int64_t mostChannels = 1 << 16;

template <typename T>
using PerChannel = std::vector<std::optional<T>>;

using ColorOrMap = std::variant<Rgb, ColorMap>;

template <typename T>
OptionParser<std::vector<T>> commaList(const OptionParser<T>& item, std::string placeholder) {
    const auto parse = [item](std::string_view text) -> std::optional<std::vector<T>> {
        std::vector<T> values;
        for (const auto part : std::views::split(text, ',')) {
            const std::optional<T> value = item.parse({part.begin(), part.end()});
            if (!value) {
                return std::nullopt;
            }
            values.push_back(*value);
        }
        return values.empty() ? std::nullopt : std::optional(values);
    };
    const auto format = [item](const std::vector<T>& values) {
        std::string text;
        for (const T& value : values) {
            text += (text.empty() ? "" : ",") + item.format(value);
        }
        return text;
    };
    return {std::move(placeholder), item.expected + "; several have commas between them", parse, format};
}

/// `word` stands for no value.
template <typename T>
OptionParser<std::optional<T>> orWord(const OptionParser<T>& value, const std::string& word) {
    using Parsed = std::optional<std::optional<T>>;
    return {value.placeholder + '|' + word, value.expected + ", or " + word,
            [value, word](std::string_view text) {
                const std::optional<T> parsed = value.parse(text);
                return parsed || text == word ? Parsed(std::in_place, parsed) : Parsed();
            },
            [value, word](const std::optional<T>& held) { return held ? value.format(*held) : word; }};
}

template <typename T>
OptionParser<PerChannel<T>> channelList(const OptionParser<T>& item, const std::string& placeholder) {
    return commaList(orWord(item, "auto"), placeholder + ",...");
}

OptionParser<ColorOrMap> colorOrMapParser() {
    const auto color = parser::color();
    const auto map = parser::colorMap();
    return {map.placeholder + "|COLOUR", formatted("a colour ({}) or a colour map ({})", color.expected, map.expected),
            [=](std::string_view text) -> std::optional<ColorOrMap> {
                const std::optional<Rgb> found = color.parse(text);
                return found ? std::optional<ColorOrMap>(found) : std::optional<ColorOrMap>(map.parse(text));
            },
            [=](const ColorOrMap& value) {
                const Rgb* held = std::get_if<Rgb>(&value);
                return held != nullptr ? color.format(*held) : map.format(std::get<ColorMap>(value));
            }};
}

OptionParser<double> opacityParser() {
    return {"F", "a number from 0 to 1",
            [](std::string_view text) {
                const auto value = parseFiniteNumber(text);
                return value >= 0 && value <= 1 ? value : std::nullopt;
            },
            [](const double& value) { return formatNumber(value); }};
}

OptionParser<ProjectionMode> layerModeParser(const std::vector<std::string_view>& leftOut) {
    std::vector<std::string> names;
    std::vector<std::string> offered;
    for (const ModeTraits& mode : allModes) {
        names.emplace_back(mode.name);
        if (std::ranges::count(leftOut, mode.name) == 0) {
            offered.emplace_back(mode.name);
        }
    }
    const auto any = parser::choice<ProjectionMode>(names);
    const auto some = parser::wordIndex(offered);
    return {some.placeholder, some.expected,
            [=](std::string_view text) { return some.parse(text) ? any.parse(text) : std::nullopt; }, any.format};
}

/// Reads and writes one setting of any layer.
template <typename T>
struct StyleField {
    std::function<std::optional<T>(const LayerStyle&)> get;
    std::function<void(LayerStyle&, const std::optional<T>&)> set;
};

template <typename T>
StyleField<T> styleField(std::optional<T> LayerStyle::* member) {
    return {[member](const LayerStyle& style) { return style.*member; },
            [member](LayerStyle& style, const std::optional<T>& value) { style.*member = value; }};
}

StyleField<Interval> windowField(const std::function<ViewName()>& view) {
    return {[view](const LayerStyle& style) { return style.*windowIn(view()); },
            [view](LayerStyle& style, const std::optional<Interval>& window) { style.*windowIn(view()) = window; }};
}

StyleField<ColorOrMap> colorField() {
    return {[](const LayerStyle& style) {
                return style.color ? std::optional<ColorOrMap>(style.color) : std::optional<ColorOrMap>(style.colorMap);
            },
            [](LayerStyle& style, const std::optional<ColorOrMap>& value) {
                style.color.reset();
                style.colorMap.reset();
                if (value && std::holds_alternative<Rgb>(*value)) {
                    style.color = std::get<Rgb>(*value);
                } else if (value) {
                    style.colorMap = std::get<ColorMap>(*value);
                }
            }};
}

/// Nothing unless a channel that is shown with the others has the setting.
template <typename T>
std::optional<PerChannel<T>> ofChannels(const LayerSettings& layers, const StyleField<T>& field) {
    PerChannel<T> values;
    std::ranges::transform(layers.channels, std::back_inserter(values), field.get);
    const bool anyIsSet = std::ranges::any_of(values, [](const auto& value) { return value.has_value(); });
    return layers.allChannels && anyIsSet ? std::optional(values) : std::nullopt;
}

/// A list of the channels' settings asks for all channels.
std::vector<LayerStyle>& listedChannels(const LayerOptionTargets& targets, std::size_t count, std::string_view option) {
    if (!targets.layers->allChannels && targets.source->channel) {
        throw UsageError(formatted("--{} as a list of channels needs --channel all", option));
    }
    targets.layers->allChannels = true;
    std::vector<LayerStyle>& channels = targets.layers->channels;
    channels.resize(std::max(channels.size(), count));
    return channels;
}

template <typename T>
void setChannels(const LayerOptionTargets& targets, const StyleField<T>& field, const PerChannel<T>& values,
                 std::string_view option) {
    for (std::size_t index = 0; LayerStyle& style : listedChannels(targets, values.size(), option)) {
        field.set(style, index < values.size() ? values[index] : std::nullopt);
        ++index;
    }
}

template <typename T>
void addChannelList(OptionList& list, const LayerOptionTargets& targets, const std::string& name,
                    const StyleField<T>& field, const OptionParser<PerChannel<T>>& parser, std::string help) {
    list.add(
        name, parser, [=] { return ofChannels(*targets.layers, field); },
        [=](const PerChannel<T>& values) { setChannels(targets, field, values, name); }, std::move(help));
}

/// The prefixes of a command's window options, with their views.
std::vector<std::pair<std::string, std::function<ViewName()>>> windowPrefixes(const OptionList& list,
                                                                              const LayerOptionTargets& targets) {
    std::vector<std::pair<std::string, std::function<ViewName()>>> prefixes{{"", targets.view}};
    if (showsViews(list.command())) {
        prefixes.emplace_back("slice-", [] { return ViewName::Slice; });
        prefixes.emplace_back("sinogram-", [] { return ViewName::Sinogram; });
    }
    return prefixes;
}

void addChannelOptions(OptionList& list, const LayerOptionTargets& targets) {
    const auto setColors = [targets](const PerChannel<ColorOrMap>& colors) {
        if (colors.size() > 1 || targets.layers->allChannels) {
            setChannels(targets, colorField(), colors, "colors");
            return;
        }
        LayerStyle only;
        colorField().set(only, colors.front());
        for (const ViewName view : imageViews) {
            targets.display(view).colors.tint = only.color;
            targets.display(view).colors.colorMap = only.colorMap.value_or(ColorMap::Gray);
        }
    };
    list.add(
            "colors", channelList(colorOrMapParser(), "COLOUR"),
            [targets] { return ofChannels(*targets.layers, colorField()); }, setColors,
            "Each channel's colour: red, green, blue, cyan, magenta, yellow, white, #rrggbb or a colour map")
        .alsoNamed("--colours");
    addChannelList(list, targets, "channel-modes", styleField(&LayerStyle::mode),
                   channelList(layerModeParser({}), "MODE"), "Each channel's mode, in place of --mode");
    addChannelList(list, targets, "channel-opacities", styleField(&LayerStyle::opacity),
                   channelList(opacityParser(), "F"), "Each channel's share in a picture, from 0 to 1");
    // For the windows of some channels beside one for the rest, which --window alone cannot say.
    for (const auto& [prefix, view] : windowPrefixes(list, targets)) {
        addChannelList(list, targets, "channel-" + prefix + "windows", windowField(view),
                       channelList(parser::risingInterval("LO:HI"), "LO:HI"), "");
    }
    using Indices = std::vector<std::int64_t>;
    const auto hidden = [layers = targets.layers] {
        Indices indices;
        for (std::int64_t index = 0; layers->allChannels && index < std::ssize(layers->channels); ++index) {
            if (layers->channels[index].hidden) {
                indices.push_back(index);
            }
        }
        return indices.empty() ? std::nullopt : std::optional(indices);
    };
    const auto hide = [targets](const Indices& indices) {
        for (std::int64_t index = 0;
             LayerStyle& style : listedChannels(targets, std::ranges::max(indices) + 1, "hide-channels")) {
            style.hidden = std::ranges::count(indices, index++) > 0;
        }
    };
    list.add("hide-channels", commaList(parser::integer("N", 0, mostChannels), "N,..."), hidden, hide,
             "Leave these channels out of a picture");
}

void addOverlayOptions(OptionList& list, const LayerOptionTargets& targets, std::size_t index) {
    std::vector<OverlaySettings>& overlays = targets.layers->overlays;
    const std::string name = overlayOptionName(index);
    const auto helpOf = [index](const char* help) { return index == 0 ? help : ""; };
    const auto path = [&overlays, index] { return index < overlays.size() ? overlays[index].path : std::string(); };
    const auto setPath = [&overlays, index, name](const std::string& file) {
        if (index > overlays.size()) {
            throw UsageError(formatted("--{} needs --{}", name, overlayOptionName(index - 1)));
        }
        overlays.resize(std::max(overlays.size(), index + 1));
        overlays[index].path = file;
    };
    Option& file = list.addInput(
        name, path, setPath, "an overlay",
        helpOf("Add a second volume, where the world puts it; --overlay2 and so on add more, with like options"));
    file.format = [path] { return path().empty() ? std::nullopt : std::optional(path()); };

    const auto add = [&]<typename T>(const std::string& option, const StyleField<T>& field,
                                     const OptionParser<T>& parser, const char* help) {
        list.add(
            option, parser,
            [&overlays, index, field] {
                return index < overlays.size() ? field.get(overlays[index].style) : std::nullopt;
            },
            [&overlays, index, field, option, name](const T& value) {
                if (index >= overlays.size()) {
                    throw UsageError(formatted("--{} needs --{}", option, name));
                }
                field.set(overlays[index].style, value);
            },
            helpOf(help));
    };
    add(name + "-mode", styleField(&LayerStyle::mode), layerModeParser({"median", "depth"}),
        "How the overlay is projected (default max)");
    for (const auto& [prefix, view] : windowPrefixes(list, targets)) {
        add(formatted("{}-{}window", name, prefix), windowField(view), parser::risingInterval("LO:HI"),
            prefix.empty() ? "The overlay's window; at and below LO it is clear" : "");
    }
    add(name + "-colormap", colorField(), colorOrMapParser(), "The overlay's colour map or colour (default hot)");
    add(name + "-opacity", styleField(&LayerStyle::opacity), opacityParser(), "From 0 to 1 (default 0.6)");
    const StyleField<bool> hidden{
        [](const LayerStyle& style) { return style.hidden ? std::optional(true) : std::nullopt; },
        [](LayerStyle& style, const std::optional<bool>& is) { style.hidden = is.value_or(false); }};
    add("hide-" + name, hidden, parser::flag(), "");
}

} // namespace

std::string overlayOptionName(std::size_t index) {
    return index == 0 ? "overlay" : formatted("overlay{}", index + 1);
}

std::optional<Interval> LayerStyle::* windowIn(ViewName view) {
    if (view == ViewName::Slice) {
        return &LayerStyle::sliceWindow;
    }
    return view == ViewName::Sinogram ? &LayerStyle::sinogramWindow : &LayerStyle::projectionWindow;
}

void addFrameOptions(OptionList& list, SourceSettings& source, bool* allChannels, bool* allTimes) {
    list.setSubject(Subject::Source);
    const auto add = [&list](const char* name, std::optional<int>& field, bool* all, const std::string& help) {
        const OptionParser<std::int64_t> index = parser::integer("N", 0, largestIndex);
        if (all == nullptr) {
            list.add(name, field, index, help);
            return;
        }
        using IndexOrAll = std::optional<std::int64_t>;
        using Given = std::optional<IndexOrAll>;
        list.add(
            name, orWord(index, "all"),
            [&field, all] { return *all ? Given(std::in_place) : (field ? Given(std::in_place, *field) : Given()); },
            [&field, all](const IndexOrAll& value) {
                *all = !value;
                field = value ? std::optional(static_cast<int>(*value)) : std::nullopt;
            },
            help + ", or all of them");
    };
    add("channel", source.channel, allChannels, "The channel, from 0");
    add("time", source.time, allTimes, "The time point, from 0");
}

void addOptions(OptionList& list, LabelSettings& labels) {
    list.setSubject(Subject::Layers);
    using Labels = std::vector<std::int64_t>;
    list.addInput("labels", labels.path, "the labels",
                  list.isFor({Command::Stats}) ? "Also measure each label of this segmentation"
                                               : "Add a segmentation, with a colour for each label");
    list.add(
        "label", commaList(parser::integer("N", -largestIndex - 1, 2 * largestIndex + 1), "N,..."),
        [&labels] {
            return labels.picked.empty() || labels.path.empty() ? std::nullopt : std::optional(labels.picked);
        },
        [&labels](const Labels& picked) {
            if (labels.path.empty()) {
                throw UsageError("--label needs --labels");
            }
            labels.picked = picked;
        },
        "Only the voxels that have one of these labels");
    if (!list.isFor({Command::Stats})) {
        list.add("fill-labels", labels.filled, parser::flag(), "Draw labels as areas, and not as outlines");
        list.add("labels-opacity", labels.opacity, opacityParser(), "From 0 to 1 (default 1, or 0.4 for areas)");
        list.add("hide-labels", labels.hidden, parser::flag(), "Select by labels without drawing them");
    }
}

void addDisplayOptions(OptionList& list, const LayerOptionTargets& targets, const std::string& prefix) {
    list.setSubject(Subject::Display);
    const auto display = [targets]() -> DisplaySettings& { return targets.display(targets.view()); };
    const StyleField<Interval> field = windowField(targets.view);
    const auto get = [=]() -> std::optional<PerChannel<Interval>> {
        if (display().window) {
            return PerChannel<Interval>{display().window};
        }
        const bool isList = targets.layers->channels.size() > 1 && !isDerivedFromSlice(targets.view());
        return isList ? ofChannels(*targets.layers, field) : std::nullopt;
    };
    const auto set = [=](const PerChannel<Interval>& windows) {
        const bool isForAll = windows.size() == 1;
        display().window = isForAll ? windows.front() : std::nullopt;
        if (isDerivedFromSlice(targets.view()) && !isForAll) {
            throw UsageError(formatted("--{}window takes one LO:HI for a reconstruction or a spectrum", prefix));
        }
        if (!isDerivedFromSlice(targets.view()) && (!isForAll || targets.layers->allChannels)) {
            setChannels(targets, field, isForAll ? PerChannel<Interval>() : windows, prefix + "window");
        }
    };
    list.add(prefix + "window", channelList(parser::risingInterval("LO:HI"), "LO:HI"), get, set,
             prefix.empty() ? "The values at the ends of the colour map, for all channels or for each (default: auto)"
                            : "");
    addColorAndZoomOptions(list, display, prefix);
}

void addLayerOptions(OptionList& list, const LayerOptionTargets& targets) {
    list.setSubject(Subject::Layers);
    addChannelOptions(list, targets);
    list.add("hide-source", targets.layers->baseHidden, parser::flag(), "");
    for (std::size_t index = 0; index < mostOverlays; ++index) {
        addOverlayOptions(list, targets, index);
    }
    addOptions(list, targets.layers->labels);
}

} // namespace raysum
