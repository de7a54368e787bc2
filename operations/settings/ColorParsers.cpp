#include "operations/settings/ColorParsers.h"

#include "core/Format.h"

#include <algorithm>
#include <charconv>

namespace raysum::parser {

OptionParser<Rgb> color() {
    static constexpr Rgb opaque = 0xFF000000;
    static constexpr auto named =
        std::to_array<Rgb>({0xFFFF0000, 0xFF00FF00, 0xFF0000FF, 0xFF00FFFF, 0xFFFF00FF, 0xFFFFFF00, 0xFFFFFFFF});
    const OptionParser<std::int64_t> names = wordIndex({"red", "green", "blue", "cyan", "magenta", "yellow", "white"});
    const auto parse = [names](std::string_view text) -> std::optional<Rgb> {
        if (const auto index = names.parse(text)) {
            return named.at(*index);
        }
        Rgb value = 0;
        const bool isHex = text.size() == 7 && text.front() == '#' &&
                           std::from_chars(&text[1], &text.back() + 1, value, 16).ptr == &text.back() + 1;
        return isHex ? std::optional(opaque | value) : std::nullopt;
    };
    const auto format = [names](const Rgb& value) {
        const auto index = std::ranges::find(named, opaque | value) - named.begin();
        return index < std::ssize(named) ? names.format(index) : formatted("#{:06x}", value & ~opaque);
    };
    return {"COLOUR", "#rrggbb, " + names.expected, parse, format};
}

OptionParser<ColorMap> colorMap() {
    return choice<ColorMap>({"gray", "viridis", "magma", "bone", "diverging", "hot"});
}

} // namespace raysum::parser
