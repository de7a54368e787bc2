#include "operations/settings/OptionParser.h"

#include "core/Format.h"
#include "core/NumberText.h"
#include "core/image/Length.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace raysum {
namespace {

using Numbers = std::vector<double>;

bool isWhole(double value) {
    return value == std::trunc(value) && std::abs(value) < 0x1p53;
}

bool isCount(double value) {
    return isWhole(value) && value >= 1;
}

bool isIndex(double value) {
    return std::abs(value) < 0x1p31;
}

std::int64_t whole(double value) {
    return static_cast<std::int64_t>(value);
}

double real(std::int64_t value) {
    return static_cast<double>(value);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (const auto part : std::views::split(text, separator)) {
        parts.emplace_back(part.begin(), part.end());
    }
    return parts;
}

std::optional<Numbers> parseNumbers(std::string_view text, char separator) {
    Numbers numbers;
    for (const std::string_view part : split(text, separator)) {
        const auto number = parseFiniteNumber(part);
        if (!number) {
            return std::nullopt;
        }
        numbers.push_back(*number);
    }
    return numbers;
}

struct Form {
    std::string placeholder;
    std::string expected;
    char separator = ',';
    std::size_t count = 1; ///< 0 for any number.
};

/// A value that is written as numbers with a separator between them.
template <typename T>
OptionParser<T> numbers(const Form& form, std::function<bool(const Numbers&)> valid,
                        std::function<T(const Numbers&)> join, std::function<Numbers(const T&)> split) {
    const auto parse = [form, valid = std::move(valid), join = std::move(join)](std::string_view text) {
        const auto parts = parseNumbers(text, form.separator);
        const bool complete = parts && !parts->empty() && (form.count == 0 || parts->size() == form.count);
        return complete && valid(*parts) ? std::optional(join(*parts)) : std::nullopt;
    };
    const auto format = [separator = form.separator, split = std::move(split)](const T& value) {
        std::string text;
        for (const double part : split(value)) {
            text += (text.empty() ? "" : std::string(1, separator)) + formatNumber(part);
        }
        return text;
    };
    return {form.placeholder, form.expected, parse, format};
}

bool anything(const Numbers& /*parts*/) {
    return true;
}

std::function<bool(const Numbers&)> each(bool (*valid)(double)) {
    return [valid](const Numbers& parts) { return std::ranges::all_of(parts, valid); };
}

OptionParser<double> scalar(const Form& form, std::function<bool(const Numbers&)> valid) {
    return numbers<double>(
        form, std::move(valid), [](const Numbers& n) { return n[0]; }, [](double value) { return Numbers{value}; });
}

OptionParser<Interval> interval(const Form& form, std::function<bool(const Numbers&)> valid) {
    return numbers<Interval>(
        form, std::move(valid), [](const Numbers& n) { return Interval{n[0], n[1]}; },
        [](const Interval& value) { return Numbers{value.low, value.high}; });
}

OptionParser<Vec3> vector(const Form& form, std::function<bool(const Numbers&)> valid) {
    return numbers<Vec3>(
        form, std::move(valid), [](const Numbers& n) { return Vec3{n[0], n[1], n[2]}; },
        [](const Vec3& value) { return Numbers{value.x, value.y, value.z}; });
}

OptionParser<Size3> counts(char separator) {
    return numbers<Size3>(
        {"X,Y,Z", "three voxel counts X,Y,Z", separator, 3},
        each([](double count) { return isCount(count) && isIndex(count); }),
        [](const Numbers& n) { return Size3{whole(n[0]), whole(n[1]), whole(n[2])}; },
        [](const Size3& size) { return Numbers{real(size.x), real(size.y), real(size.z)}; });
}

bool isZoomFactor(double factor) {
    return factor >= Zoom::limits.low && factor <= Zoom::limits.high;
}

} // namespace

std::string listOfAlternatives(const std::vector<std::string>& words) {
    std::string list;
    for (std::size_t index = 0; index < words.size(); ++index) {
        if (index > 0) {
            list += index + 1 < words.size() ? ", " : " or ";
        }
        list += words[index];
    }
    return list;
}

namespace parser {

OptionParser<bool> flag() {
    return {"", "no value, or =off",
            [](std::string_view text) {
                return text.empty() || text == "off" ? std::optional(text.empty()) : std::nullopt;
            },
            [](bool isOn) { return std::string(isOn ? "" : "off"); }};
}

OptionParser<std::string> text(std::string placeholder) {
    return {std::move(placeholder), "a name",
            [](std::string_view text) { return text.empty() ? std::nullopt : std::optional(std::string(text)); },
            [](const std::string& text) { return text; }};
}

OptionParser<std::int64_t> integer(std::string placeholder, std::int64_t least, std::int64_t most) {
    return numbers<std::int64_t>(
        {std::move(placeholder), formatted("a whole number from {} to {}", least, most)},
        [=](const Numbers& n) { return isWhole(n[0]) && n[0] >= real(least) && n[0] <= real(most); },
        [](const Numbers& n) { return whole(n[0]); }, [](std::int64_t value) { return Numbers{real(value)}; });
}

OptionParser<double> number(std::string placeholder) {
    return scalar({std::move(placeholder), "a number"}, anything);
}

OptionParser<double> positive(std::string placeholder) {
    return scalar({std::move(placeholder), "a number above 0 (1e-12 to 1e12)"}, each(isLength));
}

OptionParser<std::vector<double>> numberList(std::string placeholder) {
    return numbers<Numbers>({std::move(placeholder), "numbers with commas between them", ',', 0}, anything,
                            std::identity(), std::identity());
}

OptionParser<std::vector<std::vector<double>>> numberLists() {
    using Lists = std::vector<std::vector<double>>;
    const auto parse = [](std::string_view text) -> std::optional<Lists> {
        Lists lists;
        for (const auto part : std::views::split(text, '/')) {
            const std::optional<std::vector<double>> numbers = numberList({}).parse({part.begin(), part.end()});
            if (!numbers) {
                return std::nullopt;
            }
            lists.push_back(*numbers);
        }
        return lists.empty() ? std::nullopt : std::optional(lists);
    };
    const auto format = [](const Lists& lists) {
        std::string text;
        for (const std::vector<double>& numbers : lists) {
            text += (text.empty() ? "" : "/") + numberList({}).format(numbers);
        }
        return text;
    };
    return {{}, {}, parse, format};
}

OptionParser<IndexRange> indexRange() {
    return numbers<IndexRange>(
        {"A:B", "two indices A:B, from 0, with A below B", ':', 2},
        [](const Numbers& n) { return isWhole(n[0]) && isWhole(n[1]) && n[0] >= 0 && n[0] < n[1]; },
        [](const Numbers& n) { return IndexRange{whole(n[0]), whole(n[1])}; },
        [](const IndexRange& range) { return Numbers{real(range.begin), real(range.end)}; });
}

OptionParser<Interval> risingInterval(std::string placeholder) {
    std::string expected = formatted("two numbers {}, the first below the second", placeholder);
    return interval({std::move(placeholder), std::move(expected), ':', 2},
                    [](const Numbers& n) { return n[0] < n[1] && std::isfinite(n[1] - n[0]); });
}

OptionParser<Interval> angleRange() {
    return interval({"A:B", "two different angles A:B in degrees", ':', 2},
                    [](const Numbers& n) { return n[0] != n[1] && std::abs(n[0]) <= 1e6 && std::abs(n[1]) <= 1e6; });
}

OptionParser<std::pair<double, double>> cArmAngles() {
    using Angles = std::pair<double, double>;
    return numbers<Angles>(
        {"LAO,CRANIAL", "two angles in degrees, towards LAO and towards cranial, such as -30,20", ',', 2}, anything,
        [](const Numbers& n) { return Angles{n[0], n[1]}; },
        [](const Angles& angles) { return Numbers{angles.first, angles.second}; });
}

OptionParser<double> gain() {
    return scalar({"G", "a number from 0 to 100"}, [](const Numbers& n) { return n[0] >= 0 && n[0] <= 100; });
}

OptionParser<Vec3> spacing() {
    return vector({"X,Y,Z", "three sizes X,Y,Z in mm, each above 0", ',', 3}, each(isLength));
}

OptionParser<Vec3> point() {
    return vector({"X,Y,Z", "three voxel indices X,Y,Z", ',', 3}, each(isIndex));
}

OptionParser<Vec3> position() {
    return vector({"X,Y,Z", "three numbers X,Y,Z", ',', 3}, anything);
}

OptionParser<Size3> volumeSize() {
    return counts(',');
}

OptionParser<PixelSize> pixelSize() {
    return numbers<PixelSize>(
        {"WxH", formatted("a size such as 1400x900, each side at most {}", PixelSize::longestSide), 'x', 2},
        each([](double side) { return isCount(side) && side <= PixelSize::longestSide; }),
        [](const Numbers& n) { return PixelSize{static_cast<int>(n[0]), static_cast<int>(n[1])}; },
        [](const PixelSize& size) { return Numbers{real(size.width), real(size.height)}; });
}

OptionParser<AttenuationModel> attenuationModel() {
    return numbers<AttenuationModel>(
        {"AIR,MU", "a value, and an attenuation per mm above 0", ',', 2}, [](const Numbers& n) { return n[1] > 0; },
        [](const Numbers& n) { return AttenuationModel{n[0], n[1]}; },
        [](const AttenuationModel& model) { return Numbers{model.air, model.muPerMm}; });
}

OptionParser<Box> box() {
    const auto parse = [](std::string_view text) -> std::optional<Box> {
        const std::vector<std::string_view> parts = split(text, ',');
        Box box;
        for (const Axis axis : allAxes) {
            const auto range = parts.size() == 3 ? indexRange().parse(parts[static_cast<int>(axis)]) : std::nullopt;
            if (!range) {
                return std::nullopt;
            }
            box[axis] = *range;
        }
        return box;
    };
    return {"A:B,A:B,A:B", "index ranges A:B,A:B,A:B for x, y and z, each with A below B", parse, [](const Box& box) {
                const auto format = indexRange().format;
                return format(box.x) + ',' + format(box.y) + ',' + format(box.z);
            }};
}

OptionParser<RawLayout> rawLayout() {
    std::vector<std::string> names;
    for (int type = 0; type <= static_cast<int>(ScalarType::Float64); ++type) {
        names.emplace_back(typeName(static_cast<ScalarType>(type)));
    }
    const auto parse = [types = choice<ScalarType>(names)](std::string_view text) -> std::optional<RawLayout> {
        std::vector<std::string_view> parts = split(text, ':');
        const bool bigEndian = parts.size() > 2 && parts.back() == "be";
        if (bigEndian || (parts.size() > 2 && parts.back() == "le")) {
            parts.pop_back();
        }
        if (parts.size() < 2 || parts.size() > 3) {
            return std::nullopt;
        }
        const auto size = counts('x').parse(parts[0]);
        const auto type = types.parse(parts[1]);
        const auto offset = integer("", 0, std::int64_t{1} << 52U).parse(parts.size() == 3 ? parts[2] : "0");
        return size && type && offset ? std::optional(RawLayout{*size, *type, *offset, bigEndian}) : std::nullopt;
    };
    return {
        "XxYxZ:TYPE[:OFFSET][:be]", "a size and a type such as 256x256x100:uint16, with " + listOfAlternatives(names),
        parse, [](const RawLayout& raw) {
            return formatted("{}:{}{}{}", counts('x').format(raw.size), typeName(raw.type),
                             raw.offsetBytes > 0 ? formatted(":{}", raw.offsetBytes) : "", raw.bigEndian ? ":be" : "");
        }};
}

OptionParser<Zoom> zoom() {
    return numbers<Zoom>(
        {"F,X,Y", "a factor from 0.01 to 1000, and a centre X,Y between 0 and 1", ',', 3},
        [](const Numbers& n) { return isZoomFactor(n[0]) && n[1] >= 0 && n[1] <= 1 && n[2] >= 0 && n[2] <= 1; },
        [](const Numbers& n) { return Zoom{n[0], n[1], n[2]}; },
        [](const Zoom& zoom) { return Numbers{zoom.factor, zoom.centerX, zoom.centerY}; });
}

OptionParser<ProfileLine> profileLine() {
    return numbers<ProfileLine>(
        {"C,R,C,R", "the column and the row of each end", ',', 4}, each(isIndex),
        [](const Numbers& n) { return ProfileLine{n[0], n[1], n[2], n[3]}; },
        [](const ProfileLine& line) { return Numbers{line.fromColumn, line.fromRow, line.toColumn, line.toRow}; });
}

OptionParser<Camera> camera() {
    return numbers<Camera>(
        {"AZ,EL,F", "an azimuth, an elevation from -90 to 90, and a zoom from 0.01 to 1000", ',', 3},
        [](const Numbers& n) { return std::abs(n[1]) <= 90 && isZoomFactor(n[2]); },
        [](const Numbers& n) { return Camera{n[0], n[1], n[2]}; },
        [](const Camera& camera) { return Numbers{camera.azimuthDeg, camera.elevationDeg, camera.zoom}; });
}

OptionParser<std::int64_t> wordIndex(const std::vector<std::string>& names) {
    std::string placeholder;
    for (const std::string& name : names) {
        placeholder += (placeholder.empty() ? "" : "|") + name;
    }
    const auto sameLetter = [](char typed, char named) {
        return (typed >= 'A' && typed <= 'Z' ? typed + 32 : typed) == named;
    };
    return {placeholder, listOfAlternatives(names),
            [names, sameLetter](std::string_view word) {
                const auto found = std::ranges::find_if(
                    names, [&](const std::string& name) { return std::ranges::equal(word, name, sameLetter); });
                return found == names.end() ? std::nullopt : std::optional<std::int64_t>(found - names.begin());
            },
            [names](std::int64_t index) { return names.at(index); }};
}

} // namespace parser
} // namespace raysum
