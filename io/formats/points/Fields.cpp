#include "io/formats/points/Fields.h"

#include "core/NumberText.h"

#include <algorithm>
#include <string>
#include <utility>

namespace raysum::points {
namespace {

constexpr std::string_view unicodeMinus = "\xe2\x88\x92";
constexpr std::string_view noBreakSpace = "\xc2\xa0";

bool isBlank(char letter) {
    constexpr char endOfFile = 0x1a;
    return letter == ' ' || letter == '\t' || letter == '\r' || letter == endOfFile;
}

bool isDigit(char letter) {
    return letter >= '0' && letter <= '9';
}

/// Where the field at the start of `line` ends. Separators within quotes are text.
std::size_t fieldEnd(std::string_view line, char separator) {
    bool inQuotes = false;
    std::optional<bool> isQuoted;
    for (std::size_t at = 0; at < line.size(); ++at) {
        const char letter = line[at];
        if (letter == '"') {
            isQuoted = isQuoted ? *isQuoted : trimmed(line.substr(0, at)).empty();
            inQuotes = *isQuoted && !inQuotes;
        } else if (!inQuotes && (letter == separator || (separator == ' ' && letter == '\t'))) {
            return at;
        }
    }
    return line.size();
}

} // namespace

std::string_view takeLine(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line;
}

std::string_view trimmed(std::string_view text) {
    while (!text.empty() && (isBlank(text.front()) || text.starts_with(noBreakSpace))) {
        text.remove_prefix(isBlank(text.front()) ? 1 : noBreakSpace.size());
    }
    while (!text.empty() && (isBlank(text.back()) || text.ends_with(noBreakSpace))) {
        text.remove_suffix(isBlank(text.back()) ? 1 : noBreakSpace.size());
    }
    return text;
}

bool isEmptyRow(std::string_view line) {
    return std::ranges::all_of(trimmed(line), [](char letter) {
        return !isDigit(letter) && (letter == '"' || separators.find(letter) != std::string_view::npos);
    });
}

bool isComment(std::string_view line) {
    line = trimmed(line);
    if (!line.starts_with('#')) {
        return false;
    }
    const std::string_view word = line.substr(0, line.find_first_of(separators));
    return !word.starts_with("#N/") && word != "#NV" && !word.ends_with('!') && !word.ends_with('?') &&
           (word.size() == line.size() || line[word.size()] == ' ' || !word.ends_with("##"));
}

void split(std::string_view line, char separator, Fields& fields) {
    fields.clear();
    for (bool more = true; more;) {
        line = separator == ' ' ? trimmed(line) : line;
        const std::size_t end = fieldEnd(line, separator);
        std::string_view field = trimmed(line.substr(0, end));
        if (field.size() >= 2 && field.front() == field.back() && (field.front() == '"' || field.front() == '\'')) {
            field = trimmed(field.substr(1, field.size() - 2));
        }
        fields.push_back(field);
        more = end < line.size();
        line.remove_prefix(more ? end + 1 : end);
    }
}

Fields split(std::string_view line, char separator) {
    Fields fields;
    split(line, separator, fields);
    return fields;
}

std::size_t filledCount(const Fields& fields) {
    std::size_t count = fields.size();
    while (count > 0 && fields[count - 1].empty()) {
        --count;
    }
    return count;
}

std::optional<Number> numberIn(std::string_view field) {
    if (const auto value = parseNumber(field)) {
        return Number{*value, field.find('.') == std::string_view::npos ? '\0' : '.'};
    }
    std::string plain = field.starts_with(unicodeMinus) ? "-" : "";
    plain += field.substr(plain.empty() ? 0 : unicodeMinus.size());
    const std::size_t at = plain.find_first_of(".,");
    const char mark = at == std::string::npos ? '\0' : std::exchange(plain[at], '.');
    const auto value = parseNumber(plain);
    return value ? std::optional(Number{*value, mark}) : std::nullopt;
}

bool mayBeGrouped(std::string_view field) {
    const std::string_view digits = field.substr(std::ranges::find_if(field, isDigit) - field.begin());
    const std::size_t at = digits.find_first_of(".,");
    return at <= 3 && digits.size() == at + 4 && digits.front() != '0' &&
           std::ranges::all_of(digits.substr(at + 1), isDigit);
}

} // namespace raysum::points
