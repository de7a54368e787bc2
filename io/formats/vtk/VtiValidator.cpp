// Only the tags are looked at. Qt's XML reader would decode the values between them too, which may be gigabytes.

#include "io/formats/vtk/VtiValidator.h"

#include "core/Error.h"
#include "core/image/Box.h"
#include "io/support/TextHeader.h"

#include <QRegularExpression>

#include <algorithm>
#include <limits>
#include <ranges>

namespace raysum {
namespace {

constexpr const char* damagedXml = "it is truncated, or its XML is damaged";

struct Tag {
    QString name;
    HeaderFields attributes;
    std::int64_t end = 0; ///< The offset of what follows it.
};

/// Moves past the next `letter`, and returns whether there is one.
bool skipPast(std::istream& file, char letter) {
    return file.ignore(std::numeric_limits<std::streamsize>::max(), letter).good();
}

char nextLetter(std::istream& file) {
    char letter = 0;
    if (!file.get(letter)) {
        throw Error(damagedXml);
    }
    return letter;
}

void skipPastMark(std::istream& file, std::string_view mark) {
    for (std::string last(mark.size(), '\0'); last != mark;) {
        last = last.substr(1) + nextLetter(file);
    }
}

/// The text between a tag's "<", which has been read, and its ">". None for a comment, CDATA or a declaration.
std::optional<std::string> readTag(std::istream& file) {
    std::string text;
    char quote = 0;
    for (char letter = nextLetter(file); letter != '>' || quote != 0; letter = nextLetter(file)) {
        text += letter;
        if (text == "!--" || text == "![CDATA[") {
            skipPastMark(file, text == "!--" ? "-->" : "]]>");
            return std::nullopt;
        }
        if (letter == quote) {
            quote = 0;
        } else if (quote == 0 && (letter == '"' || letter == '\'') && text[0] != '?' && text[0] != '!') {
            quote = letter;
        }
    }
    return text.starts_with('?') || text.starts_with('!') ? std::nullopt : std::optional(text);
}

Tag parseTag(std::string_view bytes, std::int64_t end) {
    static const QRegularExpression attribute(R"(\s([^\s=]++)\s*+=\s*+(["'])(.*?)\2)",
                                              QRegularExpression::DotMatchesEverythingOption);
    const QString text = QString::fromLatin1(bytes);
    Tag tag{.name = text.simplified().section(' ', 0, 0).remove('/'), .end = end};
    for (const QRegularExpressionMatch& match : attribute.globalMatch(text)) {
        tag.attributes.add(match.captured(1), match.captured(3));
    }
    return tag;
}

/// The opening tags, up to that of the appended data.
std::vector<Tag> tagsOf(std::istream& file) {
    constexpr int deepest = 64;
    std::vector<Tag> tags;
    for (int depth = 0; (tags.empty() || tags.back().name != "AppendedData") && skipPast(file, '<');) {
        const std::optional<std::string> tag = readTag(file);
        if (tag && tag->starts_with('/')) {
            --depth;
        } else if (tag) {
            tags.push_back(parseTag(*tag, file.tellg()));
            depth += tag->ends_with('/') ? 0 : 1;
        }
        if (depth < 0 || depth > deepest) {
            throw Error(damagedXml);
        }
    }
    return tags;
}

Box extentOf(const Tag& tag, const QString& name) {
    const std::vector<std::int64_t> ends = tag.attributes.integers(name, 6);
    // VTK subtracts them as int.
    if (std::ranges::any_of(ends, [](std::int64_t end) { return std::abs(end) >= 1 << 29; })) {
        tag.attributes.refuse(name, "indices of at most 8 digits");
    }
    return {{ends[0], ends[1] + 1}, {ends[2], ends[3] + 1}, {ends[4], ends[5] + 1}};
}

double sharedPoints(const Box& a, const Box& b) {
    double count = 1;
    for (const Axis axis : allAxes) {
        const std::int64_t side = std::min(a[axis].end, b[axis].end) - std::max(a[axis].begin, b[axis].begin);
        count *= static_cast<double>(std::max<std::int64_t>(side, 0));
    }
    return count;
}

void checkCounts(const std::vector<Tag>& tags, double mostValues) {
    Box whole;
    double covered = 0;
    double tuples = 0;
    const auto requireRoom = [&](double count) {
        if (count < 0 || count > mostValues) {
            throw Error("it is truncated, or its header is wrong: the file is too small for its arrays");
        }
    };
    for (const auto& tag : tags) {
        if (tag.name == "ImageData") {
            whole = extentOf(tag, "WholeExtent");
        } else if (tag.name == "Piece") {
            const Box piece = extentOf(tag, "Extent");
            covered += sharedPoints(piece, whole);
            // The arrays may be on the cells, which can be an eighth as many.
            tuples = sharedPoints(piece, piece) / 8;
        }
        const auto count = [&](const char* name) { return static_cast<double>(tag.attributes.integerOr(name, 1)); };
        requireRoom(count("NumberOfComponents"));
        requireRoom(count("NumberOfTuples") * std::max(count("NumberOfComponents"), 1.0));
        requireRoom(tuples * count("NumberOfComponents"));
    }
    requireRoom(sharedPoints(whole, whole) / 8);
    if (covered < sharedPoints(whole, whole)) {
        throw Error("its pieces do not fill its extent; it may be one part of a .pvti set");
    }
}

/// Compressed values start with the count of their blocks, two uncompressed sizes, and each block's compressed size.
void checkBlocks(const HeaderFields& root, std::istream& file, IndexRange values, bool isBase64, double mostBytes) {
    const auto valueBytes = static_cast<std::uint64_t>(values.count());
    const std::size_t wordBytes = root.textOr("header_type", {}) == "UInt64" ? 8 : 4;
    const bool bigEndian = root.textOr("byte_order", {}) == "BigEndian";
    const auto words = [&](std::size_t count) {
        const std::size_t byteCount = count * wordBytes;
        QByteArray stored(static_cast<qsizetype>(std::min(byteCount * (isBase64 ? 2 : 1), valueBytes)), '\0');
        file.seekg(values.begin).read(stored.data(), stored.size());
        QByteArray bytes = isBase64 ? QByteArray::fromBase64(stored) : stored;
        bytes.resize(static_cast<qsizetype>(byteCount), '\0');
        std::vector<std::uint64_t> found(count);
        for (std::size_t at = 0; at < byteCount; ++at) {
            const std::size_t place = bigEndian ? wordBytes - 1 - at % wordBytes : at % wordBytes;
            found[at / wordBytes] |= std::uint64_t{static_cast<std::uint8_t>(bytes.constData()[at])} << 8 * place;
        }
        return found;
    };
    const std::vector<std::uint64_t> start = words(3);
    const auto isTooLong = [&](std::uint64_t bytes) { return bytes > valueBytes; };
    if (start[0] > 0 &&
        (start[0] > valueBytes / wordBytes || start[1] == 0 || static_cast<double>(start[1]) > mostBytes ||
         start[2] > start[1] || std::ranges::any_of(words(3 + start[0]) | std::views::drop(3), isTooLong))) {
        throw Error("it is truncated, or the sizes of its packed blocks are damaged");
    }
}

void checkCompressedArrays(const std::vector<Tag>& tags, std::istream& file, std::int64_t fileBytes, double mostBytes) {
    const HeaderFields& root = tags.front().attributes;
    const Tag& last = tags.back();
    for (const auto& [name, attributes, end] : tags) {
        file.clear();
        if (attributes.has("offset") && last.name == "AppendedData") {
            skipPastMark(file.seekg(last.end), "_");
            const std::int64_t offset = std::clamp<std::int64_t>(attributes.integerOr("offset", 0), 0, fileBytes);
            const std::int64_t begin = std::min<std::int64_t>(file.tellg() + offset, fileBytes);
            checkBlocks(root, file, {begin, fileBytes}, last.attributes.textOr("encoding", {}) != "raw", mostBytes);
        } else if (attributes.textOr("format", {}) == "binary") {
            const std::int64_t begin = (file.seekg(end) >> std::ws).tellg();
            if (!skipPast(file, '<')) {
                throw Error(damagedXml);
            }
            checkBlocks(root, file, {begin, std::int64_t{file.tellg()} - 1}, true, mostBytes);
        }
    }
}

} // namespace

void validateVti(const Path& path) {
    const auto stream = openForReading(path);
    std::istream& file = *stream;
    const auto fileBytes = static_cast<std::int64_t>(file_size(path));
    const std::vector<Tag> tags = tagsOf(file);
    if (tags.empty()) {
        throw Error(damagedXml);
    }
    constexpr double bestLzmaRatio = 8000;
    const bool isCompressed = !tags.front().attributes.textOr("compressor", {}).isEmpty();
    const double mostBytes = static_cast<double>(fileBytes) * (isCompressed ? bestLzmaRatio : 1);
    checkCounts(tags, mostBytes);
    if (isCompressed) {
        checkCompressedArrays(tags, file, fileBytes, mostBytes);
    }
}

} // namespace raysum
