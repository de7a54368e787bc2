#include "io/formats/points/CsvLayout.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/formats/points/ColumnNames.h"
#include "io/formats/points/Fields.h"
#include "io/support/MessageText.h"
#include "io/support/TextHeader.h"

#include <algorithm>
#include <span>

namespace raysum::points {
namespace {

constexpr std::size_t valueSlot = 3;
constexpr std::string_view advice = "name the columns x, y, z and value in a line above the points";

struct Line {
    std::string_view text;
    std::int64_t number = 0;
};

using Lines = std::span<const Line>;

/// The first lines that are not empty, among which the header is looked for.
std::vector<Line> firstLines(std::string_view text) {
    constexpr std::size_t mostLines = 300;
    constexpr std::size_t longestLine = 1 << 16;
    std::vector<Line> lines;
    for (std::int64_t number = 1; !text.empty() && lines.size() < mostLines; ++number) {
        const std::string_view line = takeLine(text);
        if (line.size() > longestLine) {
            throw Error(formatted("line {} is too long for a row of a point list", number));
        }
        if (!isEmptyRow(line)) {
            lines.push_back({line, number});
        }
    }
    return lines;
}

/// True for a damaged row too, which must not be taken for a title.
bool looksLikeRow(const Line& line) {
    const Fields fields = split(line.text, likeliestSeparator(line.text));
    return !isComment(line.text) && numberCount(fields) >= 2 &&
           2 * numberCount(fields) + std::ranges::count(fields, "") >= fields.size();
}

struct Header {
    char separator = ',';
    Fields texts;
    std::vector<ColumnName> names;

    Header(std::string_view line, char separatorToTry)
        : separator(separatorToTry), texts(splitHeader(line, separator)) {
        std::ranges::transform(texts, std::back_inserter(names), columnName);
    }

    [[nodiscard]] bool has(Role role) const { return std::ranges::count(names, role, &ColumnName::role) > 0; }

    [[nodiscard]] std::optional<std::size_t> columnOf(Role role) const {
        const auto first = std::ranges::find(names, role, &ColumnName::role);
        if (first == names.end()) {
            return std::nullopt;
        }
        if (const auto second = std::ranges::find(first + 1, names.end(), role, &ColumnName::role);
            second != names.end()) {
            throw Error(formatted("the columns {} and {} could both be {}; rename one of them",
                                  quoted(decodeText(texts[first - names.begin()])),
                                  quoted(decodeText(texts[second - names.begin()])),
                                  role <= Role::Z ? std::string(1, axisLetter(static_cast<Axis>(role))) : "the value"));
        }
        return first - names.begin();
    }
};

std::optional<Header> headerIn(const Line& line) {
    if (line.text.find_first_of("xX") == std::string_view::npos) {
        return std::nullopt;
    }
    for (const char separator : separators) {
        if (Header header(line.text, separator); header.has(Role::X) && header.has(Role::Y)) {
            return header;
        }
    }
    return std::nullopt;
}

const Line& firstRow(Lines lines) {
    const auto row = std::ranges::find_if(lines, [](const Line& line) { return !isComment(line.text); });
    if (row == lines.end()) {
        throw Error("it has a header, but no points");
    }
    return *row;
}

/// A line of units may stand under the names.
bool takeUnits(const Line& line, CsvLayout& layout) {
    const Fields fields = split(line.text, layout.separator);
    PerAxis<std::optional<double>> unitMm;
    for (const Axis axis : allAxes) {
        const auto column = layout.columns.at(static_cast<std::size_t>(axis));
        unitMm[axis] = column && *column < fields.size() ? unitMmOf(fields[*column]) : std::nullopt;
        if (column && !unitMm[axis]) {
            return false;
        }
    }
    layout.unitMm = unitMm;
    return true;
}

void chooseValueColumn(const Header& header, const Fields& row, CsvLayout& layout) {
    std::optional<std::size_t>& column = layout.columns[valueSlot];
    column = header.columnOf(header.has(Role::Value) ? Role::Value : Role::Weight);
    QStringList unused;
    std::size_t lastUnused = 0;
    for (std::size_t i = 0; i < header.texts.size(); ++i) {
        if (std::ranges::count(layout.columns, std::optional(i)) == 0 && !header.texts[i].empty()) {
            unused << decodeText(header.texts[i]);
            lastUnused = i;
        }
    }
    if (!column && layout.columns[2] && unused.size() == 1 && header.names[lastUnused].role == Role::Unknown &&
        lastUnused < row.size() && numberIn(row[lastUnused])) {
        column = lastUnused;
        layout.warnings.push_back(formatted("the column {} is taken as the value", quoted(unused.front())));
    } else if (!unused.empty()) {
        layout.warnings.push_back(formatted("columns that are not used: {}{}", quotedList(unused),
                                            column ? "" : "; none is named value, so each point counts 1"));
    }
}

/// `below` are the lines under the header. Returns the first one after it and its units.
const Line& readByName(const Header& header, Lines below, CsvLayout& layout) {
    layout.separator = header.separator;
    layout.columnCount = header.texts.size();
    for (const Axis axis : allAxes) {
        const auto column = header.columnOf(static_cast<Role>(axis));
        layout.columns.at(static_cast<std::size_t>(axis)) = column;
        layout.unitMm[axis] = column ? header.names[*column].unitMm : std::nullopt;
    }
    const Line* row = &firstRow(below);
    if (takeUnits(*row, layout)) {
        below = {row + 1, std::to_address(below.end())};
        row = &firstRow(below);
    }
    if (!layout.columns[2]) {
        layout.unitMm.z = layout.unitMm.x;
    }
    // NumPy writes whatever header it is given, with no regard to the rows' separator.
    const char own = likeliestSeparator(row->text);
    if (numberCount(split(row->text, layout.separator)) < 2 &&
        filledCount(split(row->text, own)) == layout.columnCount) {
        layout.separator = own;
    }
    chooseValueColumn(header, split(row->text, layout.separator), layout);
    return below.front();
}

/// A header that does not identify x and y must not contradict the order x, y, z, value.
void requireUsualOrder(const Line& title, const CsvLayout& layout) {
    const Header header(title.text, layout.separator);
    for (std::size_t i = 0; i < header.names.size() && header.names.size() == layout.columnCount; ++i) {
        const Role role = header.names[i].role;
        const bool agrees =
            role == Role::Unknown || header.texts[i].empty() ||
            (role != Role::Label && layout.columns.at(std::min(static_cast<std::size_t>(role), valueSlot)) == i);
        if (!agrees) {
            throw Error(formatted("line {} does not say which columns are x and y; {}", title.number, advice));
        }
    }
}

const Line& readByPosition(Lines lines, CsvLayout& layout) {
    const auto row = std::ranges::find_if(lines, looksLikeRow);
    if (row == lines.end()) {
        throw Error("it holds no rows of x, y and z");
    }
    layout.separator = likeliestSeparator(row->text);
    const Fields fields = split(row->text, layout.separator);
    layout.columnCount = filledCount(fields);
    const std::size_t first = std::ranges::find_if_not(fields, &std::string_view::empty) - fields.begin();
    if (layout.columnCount - first > layout.columns.size()) {
        throw Error(formatted("line {} has {} columns, and no header says which to take; {}", row->number,
                              layout.columnCount - first, advice));
    }
    for (std::size_t column = first; column < layout.columnCount; ++column) {
        layout.columns.at(column - first) = column;
    }
    QStringList titles;
    for (const Line& title : Lines(lines.begin(), row)) {
        requireUsualOrder(title, layout);
        if (!isComment(title.text)) {
            titles << decodeText(trimmed(title.text));
        }
    }
    if (!titles.empty()) {
        layout.warnings.push_back(formatted("columns are taken in the order x, y, z, value from line {} on, and the "
                                            "text above is passed over: {}",
                                            row->number, quotedList(titles)));
    }
    return *row;
}

const Line& readLayout(Lines lines, CsvLayout& layout) {
    const auto isHeader = [](const Line& line) { return headerIn(line).has_value(); };
    auto found = std::ranges::find_if(lines, isHeader);
    if (found == lines.end()) {
        return readByPosition(lines, layout);
    }
    for (const Line& line : Lines(lines.begin(), found)) {
        if (looksLikeRow(line) && numberIn(split(line.text, likeliestSeparator(line.text)).front())) {
            throw Error(formatted("line {} holds numbers, but the header comes after it, in line {}", line.number,
                                  found->number));
        }
    }
    // A title may mention x and y too.
    const auto rows = std::ranges::find_if(found, lines.end(), looksLikeRow);
    for (auto later = found; later != rows; ++later) {
        found = isHeader(*later) && (isComment(found->text) || !isComment(later->text)) ? later : found;
    }
    layout.header = trimmed(found->text);
    return readByName(headerIn(*found).value(), {found + 1, lines.end()}, layout);
}

} // namespace

CsvLayout layoutOf(std::string_view text) {
    CsvLayout layout;
    const std::vector<Line> lines = firstLines(text);
    const Line& row = readLayout(lines, layout);
    layout.rows = text.substr(row.text.data() - text.data());
    layout.firstLine = row.number;
    return layout;
}

} // namespace raysum::points
