#pragma once

#include "core/display/DisplaySettings.h"
#include "core/projection/AttenuationModel.h"
#include "io/SourceSettings.h"
#include "operations/settings/PixelSize.h"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace raysum {

/// Turns an option's value into text and back, whatever the locale. Text that was formatted parses to the same value.
template <typename T>
struct OptionParser {
    std::string placeholder; ///< For the help, such as "A:B". Empty for a flag.
    std::string expected;    ///< Completes "--option takes ...".
    std::function<std::optional<T>(std::string_view)> parse;
    std::function<std::string(const T&)> format;
};

/// "a, b or c"
std::string listOfAlternatives(const std::vector<std::string>& words);

namespace parser {

OptionParser<bool> flag();
OptionParser<std::string> text(std::string placeholder);
OptionParser<std::int64_t> integer(std::string placeholder, std::int64_t least, std::int64_t most);
OptionParser<double> number(std::string placeholder);
OptionParser<double> positive(std::string placeholder);
OptionParser<std::vector<double>> numberList(std::string placeholder);
/// Lists of numbers, with / between them.
OptionParser<std::vector<std::vector<double>>> numberLists();
OptionParser<IndexRange> indexRange();
OptionParser<Interval> risingInterval(std::string placeholder);
OptionParser<Interval> angleRange();
OptionParser<std::pair<double, double>> cArmAngles();
OptionParser<double> gain();
OptionParser<Vec3> spacing();
OptionParser<Vec3> point();
OptionParser<Vec3> position();
OptionParser<Size3> volumeSize();
OptionParser<PixelSize> pixelSize();
OptionParser<AttenuationModel> attenuationModel();
OptionParser<Box> box();
OptionParser<RawLayout> rawLayout();
OptionParser<Zoom> zoom();
OptionParser<ProfileLine> profileLine();
OptionParser<Camera> camera();

/// The position of a word in `names`.
OptionParser<std::int64_t> wordIndex(const std::vector<std::string>& names);

/// An enumeration, whose values are named in order.
template <typename Enum>
OptionParser<Enum> choice(const std::vector<std::string>& names) {
    const OptionParser<std::int64_t> index = wordIndex(names);
    return {index.placeholder, index.expected,
            [index](std::string_view word) {
                const auto found = index.parse(word);
                return found ? std::optional(static_cast<Enum>(*found)) : std::nullopt;
            },
            [index](const Enum& value) { return index.format(static_cast<std::int64_t>(value)); }};
}

} // namespace parser
} // namespace raysum
