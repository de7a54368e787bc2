#include "io/formats/points/Fields.h"

#include "core/Error.h"
#include "core/NumberText.h"
#include "io/support/TextHeader.h"

#include <QStringConverter>

#include <algorithm>
#include <cerrno>
#include <fstream>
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

std::string textOf(std::string bytes) {
    // The rows are parsed as bytes, so text of 8 bits without a byte-order mark needs no decoded copy.
    const auto firstLetter = static_cast<unsigned char>(bytes.starts_with('\0') ? bytes[1] : bytes[0]);
    if (QStringConverter::encodingForData(bytes, firstLetter)) {
        bytes = decodeText(bytes, firstLetter).toStdString();
    }
    if (std::string_view(bytes).substr(0, 4096).find('\0') != std::string_view::npos) {
        throw Error("it is not text, as a list of numbers is");
    }
    for (std::size_t at = bytes.find('\r'); at != std::string::npos; at = bytes.find('\r', at + 1)) {
        bytes[at] = bytes[at + 1] == '\n' ? ' ' : '\n';
    }
    return bytes;
}

std::string readList(const std::string& path) {
    constexpr std::size_t largestFile = 64 << 20;
    std::ifstream file(path, std::ios::binary);
    std::string bytes;
    for (std::array<char, 1U << 16U> piece{}; file.read(piece.data(), piece.size()).gcount() > 0;) {
        if (bytes.append(piece.data(), file.gcount()).size() > largestFile) {
            throw Error("it is larger than 64 MiB, which is too large for such a list");
        }
    }
    if (!file.eof()) {
        throw Error(std::generic_category().message(errno));
    }
    return decodeText(textOf(std::move(bytes))).toStdString();
}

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

Fields splitHeader(std::string_view line, char separator) {
    Fields texts;
    if (const std::string_view bare = trimmed(line); bare.starts_with("# ") || bare.starts_with("//")) {
        line = bare.substr(2);
    }
    for (const std::string_view field : split(line, separator)) {
        if (separator == ' ' && !texts.empty() && (field.starts_with('[') || field.starts_with('('))) {
            texts.back() = {std::to_address(texts.back().begin()), std::to_address(field.end())};
        } else {
            texts.push_back(field);
        }
    }
    texts.resize(filledCount(texts));
    return texts;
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

std::size_t numberCount(const Fields& fields) {
    return std::ranges::count_if(fields, [](std::string_view field) { return numberIn(field).has_value(); });
}

char likeliestSeparator(std::string_view line) {
    // Split at its decimal commas, a row has more numbers than it should.
    const auto score = [&](char separator) {
        const Fields fields = split(line, separator);
        const std::size_t count = numberCount(fields);
        return std::pair(count >= 2 && count + std::ranges::count(fields, "") == fields.size(), count);
    };
    return *std::ranges::max_element(separators, {}, score);
}

bool mayBeGrouped(std::string_view field) {
    const std::string_view digits = field.substr(std::ranges::find_if(field, isDigit) - field.begin());
    const std::size_t at = digits.find_first_of(".,");
    return at <= 3 && digits.size() == at + 4 && digits.front() != '0' &&
           std::ranges::all_of(digits.substr(at + 1), isDigit);
}

} // namespace raysum::points
