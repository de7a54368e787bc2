// Only the tags are looked at. Qt's XML reader would decode the values between them too, which may be gigabytes.

#include "io/formats/vtk/VtiValidator.h"

#include "core/Error.h"
#include "core/image/Box.h"
#include "io/support/TextHeader.h"

#include <QFile>
#include <QRegularExpression>

#include <algorithm>
#include <ranges>

namespace raysum {
namespace {

constexpr const char* damagedXml = "it is truncated, or its XML is damaged";

struct Tag {
    QString name;
    HeaderFields attributes;
    std::string_view after; ///< The rest of the file.
};

void passBeyond(std::string_view mark, std::string_view& rest) {
    const std::size_t at = rest.find(mark);
    if (at == std::string_view::npos) {
        throw Error(damagedXml);
    }
    rest.remove_prefix(at + mark.size());
}

/// `rest` starts after the tag's "<".
std::string_view takeTag(std::string_view& rest) {
    const std::string_view start = rest;
    while (!rest.starts_with('>')) {
        const std::string_view letter = rest.substr(0, 1);
        passBeyond(letter.empty() ? ">" : letter, rest);
        if (letter == "'" || letter == "\"") {
            passBeyond(letter, rest);
        }
    }
    rest.remove_prefix(1);
    return start.substr(0, start.size() - rest.size() - 1);
}

Tag parseTag(std::string_view bytes, std::string_view after) {
    static const QRegularExpression attribute(R"(\s([^\s=]++)\s*+=\s*+(["'])(.*?)\2)",
                                              QRegularExpression::DotMatchesEverythingOption);
    const QString text = QString::fromLatin1(bytes);
    Tag tag{.name = text.simplified().section(' ', 0, 0).remove('/'), .after = after};
    for (const QRegularExpressionMatch& match : attribute.globalMatch(text)) {
        tag.attributes.add(match.captured(1), match.captured(3));
    }
    return tag;
}

/// The opening tags, up to that of the appended data.
std::vector<Tag> tagsOf(std::string_view rest) {
    constexpr int deepest = 64;
    std::vector<Tag> tags;
    for (int depth = 0;
         rest.find('<') != std::string_view::npos && (tags.empty() || tags.back().name != "AppendedData");) {
        passBeyond("<", rest);
        if (rest.starts_with("!--")) {
            passBeyond("-->", rest);
        } else if (rest.starts_with("![CDATA[")) {
            passBeyond("]]>", rest);
        } else if (rest.starts_with('?') || rest.starts_with('!')) {
            passBeyond(">", rest);
        } else if (const std::string_view tag = takeTag(rest); tag.starts_with('/')) {
            --depth;
        } else {
            tags.push_back(parseTag(tag, rest));
            depth += tag.ends_with('/') ? 0 : 1;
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

/// Packed values start with the count of their blocks, two unpacked sizes, and each block's packed size.
void checkBlocks(const HeaderFields& root, std::string_view values, bool isBase64, double mostBytes) {
    const std::size_t wordBytes = root.textOr("header_type", {}) == "UInt64" ? 8 : 4;
    const bool bigEndian = root.textOr("byte_order", {}) == "BigEndian";
    const auto words = [&](std::size_t count) {
        const std::size_t byteCount = count * wordBytes;
        const QByteArray stored = QByteArrayView(values.substr(0, byteCount * (isBase64 ? 2 : 1))).toByteArray();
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
    const auto isTooLong = [&](std::uint64_t bytes) { return bytes > values.size(); };
    if (start[0] > 0 &&
        (start[0] > values.size() / wordBytes || start[1] == 0 || static_cast<double>(start[1]) > mostBytes ||
         start[2] > start[1] || std::ranges::any_of(words(3 + start[0]) | std::views::drop(3), isTooLong))) {
        throw Error("it is truncated, or the sizes of its packed blocks are damaged");
    }
}

void checkPackedArrays(const std::vector<Tag>& tags, double mostBytes) {
    const HeaderFields& root = tags.front().attributes;
    const Tag& last = tags.back();
    for (const auto& [name, attributes, after] : tags) {
        if (attributes.has("offset") && last.name == "AppendedData") {
            std::string_view values = last.after;
            passBeyond("_", values);
            values.remove_prefix(std::min<std::size_t>(attributes.integerOr("offset", 0), values.size()));
            checkBlocks(root, values, last.attributes.textOr("encoding", {}) != "raw", mostBytes);
        } else if (attributes.textOr("format", {}) == "binary") {
            const std::string_view values = after.substr(0, after.find('<'));
            checkBlocks(root, values.substr(std::min(values.find_first_not_of(" \t\r\n"), values.size())), true,
                        mostBytes);
        }
    }
}

} // namespace

void validateVti(const Path& path) {
    QFile file(path);
    const uchar* mapped = file.open(QIODevice::ReadOnly) ? file.map(0, file.size()) : nullptr;
    const QByteArray bytes =
        mapped ? QByteArray::fromRawData(reinterpret_cast<const char*>(mapped), file.size()) : file.readAll();
    const std::vector<Tag> tags = tagsOf({bytes.constData(), static_cast<std::size_t>(bytes.size())});
    if (tags.empty()) {
        throw Error(damagedXml);
    }
    constexpr double bestLzmaRatio = 8000;
    const bool isPacked = !tags.front().attributes.textOr("compressor", {}).isEmpty();
    const double mostBytes = static_cast<double>(bytes.size()) * (isPacked ? bestLzmaRatio : 1);
    checkCounts(tags, mostBytes);
    if (isPacked) {
        checkPackedArrays(tags, mostBytes);
    }
}

} // namespace raysum
