#include "io/AngleFile.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/formats/points/AngleNames.h"
#include "io/formats/points/ColumnNames.h"
#include "io/formats/points/Fields.h"
#include "io/support/MessageText.h"
#include "io/support/TextHeader.h"

#include <QRegularExpression>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <ranges>

namespace raysum {
namespace points::angles {
namespace {

constexpr std::string_view headerAdvice = "give one column or one row, or a header that names one column as the angle";

/// A line, or a field of it.
struct Text {
    std::string_view text;
    std::int64_t line = 0;
};

using Texts = std::span<const Text>;

[[noreturn]] void refuseAt(const Text& where, std::string_view cause) {
    throw Error(formatted("line {}: {} {}", where.line, quoted(decodeText(where.text.substr(0, 400))), cause));
}

/// A spreadsheet may have quoted it.
bool isRemark(std::string_view line) {
    line = trimmed(line);
    line.remove_prefix(line.starts_with('"') ? 1 : 0);
    return isComment(line.ends_with('"') ? line.substr(0, line.size() - 1) : line) || line.starts_with("//") ||
           line.starts_with('%');
}

/// Without the quotes, brackets and empty columns around it, and without a comment after it.
std::string_view bare(std::string_view line) {
    constexpr std::string_view padding = " \t\"',;|[]";
    line = trimmed(line);
    std::size_t begin = std::min(line.find_first_not_of(padding), line.size());
    if (const std::size_t mark = line.find('#', begin + 1); mark < line.size() && isComment(line.substr(mark))) {
        line = trimmed(line.substr(0, mark));
    }
    std::size_t end = std::max(begin, line.find_last_not_of(padding) + 1);
    if (begin < end && line.substr(begin, end - begin).find('"') != std::string_view::npos) {
        // Each field has quotes of its own.
        begin -= line.substr(0, begin).ends_with('"') ? 1 : 0;
        end += line.substr(end).starts_with('"') ? 1 : 0;
    }
    return trimmed(line.substr(std::min(begin, line.size()), end - begin));
}

/// As pandas writes a missing value in a single column.
bool isMissingValue(const Text& line) {
    return trimmed(line.text) == R"("")";
}

struct Angle {
    double value = 0;
    std::optional<AngleUnit> unit;
};

/// A number, perhaps with its unit after it.
std::optional<Angle> angleIn(std::string_view field) {
    const std::size_t end = field.find_last_of("0123456789.") + 1;
    const std::optional<Number> number = numberIn(field.substr(0, end));
    if (!number || !std::isfinite(number->value)) {
        return std::nullopt;
    }
    const std::string_view rest = field.substr(end);
    const std::optional<AngleUnit> unit = rest.empty() ? std::nullopt : angleUnitNamed(rest);
    return rest.empty() || unit ? std::optional(Angle{number->value, unit}) : std::nullopt;
}

bool isAngle(std::string_view field) {
    return angleIn(field).has_value();
}

/// True for a damaged row too, which must not be taken for a title. A date is a title.
bool startsAsRow(const Text& line) {
    static const QRegularExpression start(
        R"(^(?!\d{1,4}([-/.])\d\d?\1\d)([^\p{L}\d]{0,3}\p{Nd}|#|[-+]?(nan|inf|infinity|n/?a|null|none|err|error)\b))",
        QRegularExpression::CaseInsensitiveOption);
    return !isRemark(line.text) && decodeText(bare(line.text).substr(0, 40)).contains(start);
}

/// The fields that hold the angles, and the texts that may state their unit, nearest first.
struct Layout {
    std::vector<Text> fields;
    std::vector<Text> captions;
};

std::vector<Text> rowsAmong(Texts lines) {
    std::vector<Text> rows;
    std::ranges::copy_if(lines, std::back_inserter(rows), [](const Text& line) { return !isRemark(line.text); });
    return rows;
}

Fields fieldsOfRow(const Text& row, char separator) {
    const std::size_t comment = row.text.find(" # ");
    return split(row.text.substr(0, comment), separator);
}

Fields checkedFieldsOfRow(const Text& row, char separator, std::size_t columnCount) {
    Fields fields = fieldsOfRow(row, separator);
    if (fields.size() < columnCount || filledCount(fields) > columnCount) {
        refuseAt(row, formatted("does not have the {} columns of the header", columnCount));
    }
    if (std::ranges::any_of(fields, namesSummary)) {
        refuseAt(row, "sums up other rows, and is no angle; delete it");
    }
    return fields;
}

/// Nothing if the line is no header of several columns for those `below` it, one of them the angle.
std::optional<Layout> readTable(const Text& header, char separator, Texts below) {
    const Fields names = splitHeader(header.text, separator);
    const auto name = std::ranges::find_if(names, namesAngle);
    if (names.size() < 2 || name == names.end() || numberCount(names) > 0) {
        return std::nullopt;
    }
    const std::size_t column = name - names.begin();
    std::vector<Text> rows = rowsAmong(below);
    Layout layout{.captions = {{*name, header.line}}};
    if (const Fields units = rows.empty() ? Fields() : split(rows.front().text, separator);
        column < units.size() && angleUnitNamed(units[column])) {
        layout.captions.insert(layout.captions.begin(), {units[column], rows.front().line});
        rows.erase(rows.begin());
    }
    // NumPy writes whatever header it is given, with no regard to the rows' separator.
    if (!rows.empty() && isRemark(header.text) && fieldsOfRow(rows.front(), separator).size() == 1) {
        separator = likeliestSeparator(rows.front().text);
    }
    const Fields first = rows.empty() ? Fields() : fieldsOfRow(rows.front(), separator);
    const bool hasLabels = std::ranges::any_of(names, namesRows);
    const auto holdsAngle = [&](const Text& row) { return std::ranges::any_of(fieldsOfRow(row, separator), isAngle); };
    if (first.size() < names.size() || (!hasLabels && rows.size() == 1) ||
        std::ranges::none_of(rows | std::views::take(2), holdsAngle)) {
        return std::nullopt;
    }
    if (const auto other = std::find_if(name + 1, names.end(), namesAngle); other != names.end()) {
        if (separator == ',' && names.size() == 2 && angleUnitNamed(*other) && !angleUnitStatedIn(*name)) {
            return std::nullopt; // "Angle, degrees", above decimal commas.
        }
        refuseAt(header, formatted("has two columns that could be the angle, {} and {}; rename one of them",
                                   quoted(decodeText(*name)), quoted(decodeText(*other))));
    }
    // A title has spaces, and commas with a space after them, too.
    const auto isSpaced = [](const Text& line) { return line.text.find(", ") != std::string_view::npos; };
    if (!hasLabels && (separator == ' ' || (separator == ',' && isSpaced(header) && !isSpaced(rows.front())))) {
        refuseAt(header, "could be a title or the names of columns; put semicolons between columns");
    }
    for (const Text& row : rows) {
        layout.fields.push_back({checkedFieldsOfRow(row, separator, names.size())[column], row.line});
    }
    return layout;
}

/// Whether lines such as "0,0", "1,30" and "2,60" are as likely two columns as numbers with a decimal comma.
bool mayBeColumns(Texts cells) {
    const auto decimals = [](const Text& cell) { return cell.text.substr(cell.text.find(',')); };
    const std::int64_t first = cells.front().text.starts_with('1') ? 1 : 0;
    for (std::int64_t index = 0; index < std::ssize(cells); ++index) {
        if (!cells[index].text.starts_with(formatted("{},", first + index))) {
            return false;
        }
    }
    return std::ranges::any_of(cells, [&](const Text& cell) { return decimals(cell) != decimals(cells.front()); });
}

std::vector<Text> readColumn(Texts rows) {
    std::vector<Text> cells;
    for (const Text& row : rows) {
        const Text& cell = cells.emplace_back(Text{bare(row.text), row.line});
        if (!angleIn(cell.text) && numberCount(split(cell.text, likeliestSeparator(cell.text))) > 1) {
            refuseAt(cell, formatted("has several columns; {}", headerAdvice));
        }
    }
    if (mayBeColumns(cells)) {
        refuseAt(cells.back(),
                 "could be two columns or have a decimal comma; use a decimal point, or name the columns in a header");
    }
    return cells;
}

/// The row may start with its name.
Layout readRow(const Text& row) {
    static const QRegularExpression tightComma(R"(\d,\d)");
    const Text whole{bare(row.text), row.line};
    const bool hasTightComma = decodeText(whole.text).contains(tightComma);
    if (angleIn(whole.text)) {
        if (hasTightComma) {
            refuseAt(whole, "could be two columns or one angle; use a decimal point, or put each angle on a line");
        }
        return {{whole}};
    }
    const auto angleCount = [&](char separator) {
        const Fields fields = split(whole.text, separator);
        return std::pair(fields.size() > 1 && std::ranges::all_of(fields | std::views::drop(1), isAngle),
                         std::ranges::count_if(fields, isAngle));
    };
    const char separator = *std::ranges::max_element(separators, {}, angleCount);
    if (separator == ',' && hasTightComma && whole.text.find(", ") != std::string_view::npos) {
        refuseAt(whole, "may have commas both as decimal marks and between its angles; use decimal points");
    }
    Layout layout;
    for (const std::string_view field : split(whole.text, separator)) {
        (layout.fields.empty() && namesAngle(field) ? layout.captions : layout.fields).push_back({field, row.line});
    }
    return layout;
}

bool isNamedRow(const Text& line) {
    return !isRemark(line.text) && std::ranges::any_of(separators, [&](char separator) {
        const Fields fields = split(bare(line.text), separator);
        return fields.size() > 2 && namesAngle(fields[0]) && angleIn(fields[1]) && angleIn(fields[2]);
    });
}

/// How many of the lines above a column are titles. Under its header, "about 0.5" is a damaged angle.
std::size_t titlesAboveColumn(Texts above) {
    constexpr std::size_t longestName = 100;
    std::size_t count = above.size();
    for (std::size_t index = above.size(); index-- > 0;) {
        const Text& line = above[index];
        if (isRemark(line.text)) {
            continue;
        }
        const std::string_view text = bare(line.text).substr(0, longestName);
        const Fields words = split(text, ' ');
        if (namesAngle(text)) {
            return count;
        }
        if (isMissingValue(line) || (words.size() <= 2 && std::ranges::any_of(words, isAngle))) {
            count = index;
        } else if (index + 1 == above.size() && words.size() == 1 && !wordsOf(decodeText(text)).isEmpty() &&
                   namesRows(text)) {
            refuseAt(line, formatted("is not the name of an angle; {}", headerAdvice));
        }
    }
    return above.size();
}

Layout layoutOf(Texts lines) {
    constexpr std::size_t mostTitles = 300;
    constexpr std::size_t longestTitle = 1 << 12;
    const Texts start = lines.first(std::min(lines.size(), mostTitles));
    auto titleCount = static_cast<std::size_t>(std::ranges::find_if(lines, startsAsRow) - lines.begin());
    const auto withTitles = [&](Layout layout, std::size_t count) {
        std::ranges::copy_if(lines.first(count) | std::views::reverse, std::back_inserter(layout.captions),
                             [](const Text& title) { return title.text.size() <= longestTitle; });
        return layout;
    };
    // The rows of a table may start with a file's name, so its header can lie far above the first that starts as one.
    for (std::size_t index = std::min(titleCount, start.size()); index-- > 0;) {
        for (const char separator : start[index].text.size() <= longestTitle ? separators : "") {
            if (std::optional<Layout> table = readTable(start[index], separator, lines.subspan(index + 1))) {
                return withTitles(*std::move(table), index);
            }
        }
    }
    titleCount = std::ranges::find_if(lines.first(titleCount), isNamedRow) - lines.begin();
    if (titleCount <= mostTitles) {
        titleCount = titlesAboveColumn(lines.first(titleCount));
    }
    const std::vector<Text> rows = rowsAmong(lines.subspan(titleCount));
    if (rows.empty()) {
        throw Error(formatted("it holds no angles; {}", headerAdvice));
    }
    return withTitles(rows.size() == 1 ? readRow(rows.front()) : Layout{readColumn(rows)}, titleCount);
}

std::vector<double> anglesDegIn(const Layout& layout) {
    std::optional<AngleUnit> stated;
    for (const Text& caption : layout.captions) {
        stated = stated ? stated : angleUnitStatedIn(caption.text);
    }
    std::vector<double> anglesDeg;
    std::optional<AngleUnit> unit = stated;
    for (const Text& field : layout.fields) {
        const std::optional<Angle> angle = angleIn(field.text);
        if (!angle) {
            refuseAt(field, "is not an angle");
        }
        const AngleUnit own = angle->unit.value_or(stated.value_or(AngleUnit::Degrees));
        if (std::exchange(unit, own).value_or(own) != own) {
            refuseAt(field, "is not in the unit of the lines above it");
        }
        anglesDeg.push_back(own == AngleUnit::Radians ? angle->value / std::numbers::pi * 180 : angle->value);
        if (!std::isfinite(anglesDeg.back())) {
            refuseAt(field, "is too large for an angle");
        }
    }
    return anglesDeg;
}

} // namespace
} // namespace points::angles

std::vector<double> readAngleFile(const std::string& path) {
    namespace angles = points::angles;
    try {
        const std::string text = points::readList(path);
        std::vector<angles::Text> lines;
        std::string_view rest = text;
        for (std::int64_t number = 1; !rest.empty(); ++number) {
            if (const angles::Text line{points::takeLine(rest), number};
                angles::isMissingValue(line) || (!points::isEmptyRow(line.text) && !angles::bare(line.text).empty())) {
                lines.push_back(line);
            }
        }
        while (!lines.empty() && angles::isMissingValue(lines.back())) {
            lines.pop_back();
        }
        return angles::anglesDegIn(angles::layoutOf(lines));
    } catch (const Error& error) {
        throw Error(formatted("cannot read the angles in {}: {}", path, error.what()));
    }
}

} // namespace raysum
