#include "operations/settings/DisplayOptions.h"

#include "operations/settings/ColorParsers.h"

namespace raysum {

void addDisplayOptions(OptionList& list, DisplaySettings& display) {
    list.setSubject(Subject::Display);
    list.add("window", display.window, parser::risingInterval("LO:HI"),
             "The values at the ends of the colour map (default: automatic)");
    addColorAndZoomOptions(list, [&display]() -> DisplaySettings& { return display; }, {});
}

void addColorAndZoomOptions(OptionList& list, const std::function<DisplaySettings&()>& display,
                            const std::string& prefix) {
    const auto add = [&]<typename T>(const char* name, const auto& owner, auto member, const OptionParser<T>& parser,
                                     const char* help) {
        list.add(
            prefix + name, parser, [=] { return std::optional<T>(owner().*member); },
            [=](const T& value) { owner().*member = value; }, prefix.empty() ? help : "");
    };
    const auto colors = [display]() -> ColorMapping& { return display().colors; };
    list.add(
        prefix + "colormap", parser::colorMap(), [colors] { return std::optional(colors().colorMap); },
        [colors](ColorMap colorMap) {
            colors().colorMap = colorMap;
            colors().tint.reset();
        },
        prefix.empty() ? "The colour map" : "");
    add("tint", colors, &ColorMapping::tint, parser::color(), "");
    add("invert", colors, &ColorMapping::inverted, parser::flag(), "Reverse the colour map");
    add("gamma", colors, &ColorMapping::gamma, parser::positive("G"), "Below 1 brightens the dark values");
    add("log", colors, &ColorMapping::logarithmic, parser::flag(),
        "Spread the colours over three decades of the window");
    add("log-values", colors, &ColorMapping::logOfValues, parser::flag(),
        "Spread the colours evenly over the logarithm of the values, in a window above 0");
    if (showsViews(list.command())) {
        add("nearest", display, &DisplaySettings::nearest, parser::flag(), "Show pixels as squares");
        add("lock", display, &DisplaySettings::locked, parser::flag(), "Keep the window when the mode changes");
        add("line", display, &DisplaySettings::line, parser::profileLine(), "Plot the values along this line");
        add("zoom", display, &DisplaySettings::zoom, parser::zoom(),
            "Magnify by F about a point, in fractions of the image");
    }
}

} // namespace raysum
