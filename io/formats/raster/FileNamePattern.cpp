#include "io/formats/raster/FileNamePattern.h"

#include <QRegularExpression>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <tuple>

namespace raysum::raster {
namespace {

/// A number is a date or a time of day, or digits with perhaps a sign, and a fraction unless more dots surround it.
const QRegularExpression& numberPattern() {
    static const QRegularExpression number(
        R"((?<clock>\d{2,4}(?<mark>[-.:])\d\d\k<mark>\d\d(?!\d))|)"
        R"((?<sign>(?:(?<![a-z\d])|(?<=[^a-z]z)|(?<=^z))[-+])?)"
        R"((?:(?<!\d[.,])(?<whole>\d+)[.,](?<fraction>\d+)(?![.,]?\d)|(?<plain>\d+)))");
    return number;
}

/// What the word before a number says, from the least to the most likely to count slices.
enum class Role : std::uint8_t { Channel, Time, Series, Unknown, Slice };

Role roleAfter(const QString& text) {
    static const QRegularExpression lastWord("([a-z]+)[-_ =]?$");
    static const std::map<Role, QStringList> words{{Role::Channel, {"c", "ch", "chan", "channel", "w", "wave"}},
                                                   {Role::Time, {"t", "tp", "time", "timepoint"}},
                                                   {Role::Series, {"sample", "specimen", "series", "tile", "well"}},
                                                   {Role::Slice, {"z", "slice", "section", "plane"}}};
    const QString word = lastWord.match(text).captured(1);
    const auto found = std::ranges::find_if(words, [&](const auto& entry) { return entry.second.contains(word); });
    return found == words.end() ? Role::Unknown : found->first;
}

/// The number at one place of every name.
struct Column {
    Column(Role meaning, std::vector<double> numbers)
        : role(meaning), values(std::move(numbers)), distinct(std::set(values.begin(), values.end()).size()) {}

    [[nodiscard]] bool repeats() const { return distinct < values.size(); }
    [[nodiscard]] double span() const { return std::ranges::max(values) - std::ranges::min(values); }

    Role role;
    std::vector<double> values;
    std::size_t distinct;
};

using Columns = std::vector<const Column*>;
using Indices = std::vector<std::size_t>;
using Matches = std::vector<QRegularExpressionMatch>;

/// The dot in s1.9 and s1.10, or in a1.001, a1.002 and a2.001, only separates two counters.
bool areDecimals(const Matches& matches, const Column& wholes, const Column& fractions) {
    std::set<qsizetype> widths;
    bool padded = false;
    for (const QRegularExpressionMatch& match : matches) {
        const QString fraction = match.captured("fraction");
        widths.insert(fraction.size());
        padded = padded || (fraction.size() > 1 && fraction.endsWith('0'));
    }
    if (widths.size() > 1) {
        return !padded;
    }
    const auto count = static_cast<double>(fractions.distinct);
    return wholes.distinct == 1 || count == 1 || fractions.span() + 1 != count ||
           count == std::pow(10, *widths.begin());
}

void addColumns(const Matches& matches, const QString& before, std::vector<Column>& columns) {
    static const QRegularExpression marks("[-.:]");
    std::vector<double> wholes;
    std::vector<double> fractions;
    std::vector<double> decimals;
    // A dash in every name is a hyphen, unless an underscore separates the words already.
    const bool hyphens =
        !before.endsWith('_') && std::ranges::all_of(matches, [](const QRegularExpressionMatch& match) {
            return match.captured("sign") == "-";
        });
    for (const QRegularExpressionMatch& match : matches) {
        const QString whole = match.captured("clock").remove(marks) + match.captured("whole") + match.captured("plain");
        const double sign = match.captured("sign") == "-" && !hyphens ? -1 : 1;
        wholes.push_back(sign * whole.toDouble());
        fractions.push_back(match.captured("fraction").toDouble());
        decimals.push_back(sign * QString(whole + '.' + match.captured("fraction") + '0').toDouble());
    }
    const Role role = roleAfter(before);
    const Column left(role, wholes);
    const Column right(Role::Unknown, fractions);
    if (areDecimals(matches, left, right)) {
        columns.emplace_back(role, decimals);
    } else {
        columns.insert(columns.end(), {left, right});
    }
}

std::vector<Column> columnsOf(const QStringList& names) {
    std::vector<Matches> places;
    for (const QString& name : names) {
        std::size_t place = 0;
        for (const QRegularExpressionMatch& match : numberPattern().globalMatch(name)) {
            places.resize(std::max(places.size(), place + 1));
            places[place++].push_back(match);
        }
    }
    std::vector<Column> columns;
    for (const Matches& matches : places) {
        const QString before = names.front().first(matches.front().capturedStart());
        addColumns(matches, before, columns);
    }
    return columns;
}

/// The names that have the same numbers in these columns, in the order of those numbers.
std::vector<Indices> groupBy(const Columns& columns, const Indices& names) {
    std::map<std::vector<double>, Indices> byKey;
    for (const std::size_t name : names) {
        std::vector<double> key(columns.size());
        std::ranges::transform(columns, key.begin(), [&](const Column* column) { return column->values[name]; });
        byKey[key].push_back(name);
    }
    std::vector<Indices> groups;
    groups.reserve(byKey.size());
    for (auto& [key, group] : byKey) {
        groups.push_back(std::move(group));
    }
    return groups;
}

/// Null where the names count only frames.
const Column* sliceColumn(const std::vector<Column>& columns, const Columns& varying, const Indices& all) {
    const auto rank = [&](const Column* column) {
        // Prefer a counter that restarts for each value of another to a timestamp, which has more values.
        const bool restarts = std::ranges::any_of(varying, [&](const Column* other) {
            return groupBy({column, other}, all).size() == column->distinct * other->distinct;
        });
        const bool whole = std::ranges::all_of(column->values, [](double value) { return value == std::floor(value); });
        return std::tuple(column->role, restarts, column->distinct, whole, -column->span(), column);
    };
    if (varying.empty()) {
        return nullptr;
    }
    const Column* best = std::ranges::max(varying, {}, rank);
    // Alone, as in t0001.tif or c0001.tif, a letter may be just a name.
    constexpr std::size_t mostChannels = 7;
    const bool justAName = varying.size() == 1 && std::ranges::count(columns, Role::Slice, &Column::role) == 0 &&
                           (best->role == Role::Time || best->distinct > mostChannels);
    return best->role > Role::Time || justAName ? best : nullptr;
}

/// The columns that tell apart names of one slice number. A timestamp or a position adds nothing to those.
Columns groupColumns(Columns varying, const Column* slice, const Indices& all) {
    if (slice == nullptr) {
        return varying;
    }
    std::erase_if(varying, [&](const Column* other) { return other == slice || 2 * other->distinct > all.size() + 1; });
    std::ranges::stable_sort(varying, {},
                             [](const Column* column) { return std::pair(column->distinct, column->role); });
    Columns key{slice};
    for (const Column* column : varying) {
        const std::size_t before = groupBy(key, all).size();
        key.push_back(column);
        if (groupBy(key, all).size() == before && column->role != Role::Channel && column->role != Role::Series) {
            key.pop_back();
        }
    }
    return {key.begin() + 1, key.end()};
}

std::optional<std::size_t> findGap(const Indices& slices, const Column& numbers) {
    constexpr double rounding = 1.4;
    std::vector<double> steps;
    for (std::size_t z = 1; z < slices.size(); ++z) {
        steps.push_back(numbers.values[slices[z]] - numbers.values[slices[z - 1]]);
    }
    const double usual = steps.empty() ? 0 : std::ranges::min(steps);
    const auto gap = std::ranges::find_if(steps, [&](double step) { return step > rounding * usual; });
    return gap == steps.end() ? std::nullopt : std::optional(slices[gap - steps.begin() + 1]);
}

/// Frames that do not have the same slices become volumes of their own.
void addSets(std::vector<Indices> frames, const Column* slice, std::vector<NameSet>& sets) {
    if (slice == nullptr) {
        sets.push_back({frames});
        return;
    }
    const auto number = [&](std::size_t name) { return slice->values[name]; };
    for (Indices& frame : frames) {
        std::ranges::stable_sort(frame, {}, number);
    }
    const bool alike = std::ranges::all_of(frames, [&](const Indices& frame) {
        return slice->repeats() ? std::ranges::equal(frame, frames.front(), {}, number, number)
                                : frame.size() == frames.front().size();
    });
    for (const Indices& frame : frames) {
        sets.push_back({alike ? frames : std::vector<Indices>{frame}, findGap(frame, *slice)});
        if (alike) {
            return;
        }
    }
}

/// 1 unless every time point has the same channels.
std::int64_t countChannels(const NameSet& set, Columns ofFrames) {
    std::erase_if(ofFrames, [](const Column* column) { return column->role != Role::Channel; });
    Indices firsts(set.frames.size());
    std::ranges::transform(set.frames, firsts.begin(), [](const Indices& frame) { return frame.front(); });
    const std::vector<Indices> channels = groupBy(ofFrames, firsts);
    for (std::size_t frame = 0; frame < firsts.size(); ++frame) {
        const Indices& ofChannel = channels[frame % channels.size()];
        if (ofChannel.size() * channels.size() != firsts.size() ||
            ofChannel[frame / channels.size()] != firsts[frame]) {
            return 1;
        }
    }
    return std::ssize(channels);
}

} // namespace

QString withoutNumbers(const QString& name) {
    return QString(name).replace(numberPattern(), "/");
}

std::vector<NameSet> arrangeNames(const QStringList& names) {
    Indices all(names.size());
    std::iota(all.begin(), all.end(), 0);
    const std::vector<Column> columns = columnsOf(names);
    Columns varying;
    for (const Column& column : columns) {
        if (column.distinct > 1) {
            varying.push_back(&column);
        }
    }
    const Column* slice = sliceColumn(columns, varying, all);
    Columns ofSeries;
    Columns ofFrames;
    for (const Column* column : groupColumns(varying, slice, all)) {
        (column->role > Role::Time ? ofSeries : ofFrames).push_back(column);
    }
    std::ranges::sort(ofSeries);
    std::ranges::stable_sort(ofFrames, std::greater(), &Column::role); // The channel runs fastest.
    std::vector<NameSet> sets;
    for (const Indices& series : groupBy(ofSeries, all)) {
        addSets(groupBy(ofFrames, series), slice, sets);
    }
    for (NameSet& set : sets) {
        set.channelCount = countChannels(set, ofFrames);
    }
    return sets;
}

} // namespace raysum::raster
