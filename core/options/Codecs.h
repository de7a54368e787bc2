#pragma once

#include "core/options/Options.h"

namespace raysum {

/// Turns an option's value into text and back, whatever the locale. Text that was formatted parses to the same value.
template <typename T>
struct Codec {
    std::string placeholder; ///< For the help, such as "A:B". Empty for a flag.
    std::string expected;    ///< Completes "--option takes ...".
    std::function<std::optional<T>(std::string_view)> parse;
    std::function<std::string(const T&)> format;
};

/// "a, b or c"
std::string listOfAlternatives(const std::vector<std::string>& words);

namespace codec {

Codec<bool> flag();
Codec<std::string> text(std::string placeholder);
Codec<std::int64_t> integer(std::string placeholder, std::int64_t least, std::int64_t most);
Codec<double> number(std::string placeholder);
Codec<double> positive(std::string placeholder);
Codec<std::vector<double>> numberList(std::string placeholder);
Codec<IndexRange> indexRange();
Codec<Interval> risingInterval(std::string placeholder);
Codec<Interval> angleRange();
Codec<Vec3> spacing();
Codec<Vec3> point();
Codec<Vec3> position();
Codec<Size3> volumeSize();
Codec<PixelSize> pixelSize();
Codec<Background> background();
Codec<Box> box();
Codec<RawLayout> rawLayout();
Codec<Zoom> zoom();
Codec<Segment> segment();
Codec<Camera> camera();

/// The position of a word in `names`.
Codec<std::int64_t> wordIndex(const std::vector<std::string>& names);

/// An enumeration, whose values are named in order.
template <typename Enum>
Codec<Enum> choice(const std::vector<std::string>& names) {
    const Codec<std::int64_t> index = wordIndex(names);
    return {index.placeholder, index.expected,
            [index](std::string_view word) {
                const auto found = index.parse(word);
                return found ? std::optional(static_cast<Enum>(*found)) : std::nullopt;
            },
            [index](const Enum& value) { return index.format(static_cast<std::int64_t>(value)); }};
}

} // namespace codec
} // namespace raysum
