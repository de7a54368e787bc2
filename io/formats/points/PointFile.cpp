#include "io/formats/points/PointFile.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/compute/FreeMemory.h"
#include "core/cpu/ParallelChunks.h"
#include "core/phantoms/Phantoms.h"
#include "io/FormatRegistry.h"
#include "io/formats/points/CsvLayout.h"
#include "io/formats/points/Fields.h"
#include "io/support/MessageText.h"
#include "io/support/TextHeader.h"
#include "io/support/bytes/Decompression.h"

#include <QStringConverter>

namespace raysum {
namespace points {
namespace {

std::string bytesOf(const Path& path, const Progress& progress) {
    constexpr std::size_t step = 4 << 20;
    const auto stream = isGzipFile(path) ? deflateStream(fileStream(path)) : fileStream(path);
    const std::size_t fileBytes = file_size(path);
    // The numbers can take several times the room of their text.
    const auto mostBytes = static_cast<std::size_t>(freeMemoryBytes() / 4);
    std::string bytes;
    bytes.reserve(std::min(fileBytes, mostBytes) + step);
    for (std::size_t count = step; count == step;) {
        const std::size_t before = bytes.size();
        if (std::max(before, fileBytes) > mostBytes) {
            throw Error("the list is too long for the free memory");
        }
        progress(static_cast<double>(before) / static_cast<double>(std::max(before, fileBytes) + 1));
        bytes.resize(before + step);
        count = stream->readUpTo(std::as_writable_bytes(std::span(bytes).subspan(before)));
        bytes.resize(before + count);
    }
    stream->finish();
    return bytes;
}

/// In UTF-8, with \n at the end of every line.
std::string textOf(std::string bytes) {
    // The rows are parsed as bytes, so text of 8 bits without a byte-order mark needs no decoded copy.
    const auto firstLetter = static_cast<unsigned char>(bytes.starts_with('\0') ? bytes[1] : bytes[0]);
    if (QStringConverter::encodingForData(bytes, firstLetter)) {
        bytes = decodeText(bytes, firstLetter).toStdString();
    }
    if (std::string_view(bytes).substr(0, 4096).find('\0') != std::string_view::npos) {
        throw Error("it is not text, as a list of points is");
    }
    for (std::size_t at = bytes.find('\r'); at != std::string::npos; at = bytes.find('\r', at + 1)) {
        bytes[at] = bytes[at + 1] == '\n' ? ' ' : '\n';
    }
    return bytes;
}

/// The numbers with one decimal mark.
struct MarkUse {
    std::string_view first;
    bool isSurelyDecimal = false;

    void add(std::string_view field) { merge({field, isSurelyDecimal || !mayBeGrouped(field)}); }

    void merge(const MarkUse& other) {
        first = first.empty() ? other.first : first;
        isSurelyDecimal = isSurelyDecimal || other.isSurelyDecimal;
    }
};

/// Whole lines, which one thread reads.
struct Piece {
    std::string_view text;
    std::vector<double> positions;
    std::vector<double> values;
    MarkUse points;
    MarkUse commas;
    std::vector<std::string_view> comments;
    std::string error; ///< Of the line at which `text` then starts.
};

std::string lineName(const CsvLayout& layout, std::string_view within) {
    const std::string_view before = layout.rows.substr(0, within.data() - layout.rows.data());
    return formatted("line {}", layout.firstLine + std::ranges::count(before, '\n'));
}

/// Returns what is wrong with the row, if anything.
std::string readRow(const Fields& fields, const CsvLayout& layout, Piece& piece) {
    if (fields.size() < layout.columnCount || filledCount(fields) > layout.columnCount) {
        return formatted("it has {}, where {} are expected",
                         counted(static_cast<std::int64_t>(filledCount(fields)), "column"), layout.columnCount);
    }
    constexpr std::array names{"x", "y", "z", "the value"};
    std::array<double, 4> row{};
    for (std::size_t slot = 0; slot < row.size(); ++slot) {
        const std::optional<std::size_t>& column = layout.columns[slot];
        if (!column) {
            continue;
        }
        const std::string_view field = fields[*column];
        const std::optional<Number> number = numberIn(field);
        if (!number) {
            return field.empty()
                       ? formatted("{} is missing", names[slot])
                       : formatted("{} is {}, which is not a plain number", names[slot], quoted(decodeText(field)));
        }
        if (number->mark != 0) {
            (number->mark == '.' ? piece.points : piece.commas).add(field);
        }
        row[slot] = number->value;
    }
    piece.positions.insert(piece.positions.end(), row.begin(), row.begin() + 3);
    if (layout.columns[3]) {
        piece.values.push_back(row[3]);
    }
    return {};
}

void readPiece(const CsvLayout& layout, Piece& piece) {
    Fields fields;
    while (!piece.text.empty()) {
        const std::string_view line = takeLine(piece.text);
        if (isEmptyRow(line) || trimmed(line) == layout.header) {
            continue;
        }
        if (isComment(line)) {
            piece.comments.push_back(line);
            continue;
        }
        split(line, layout.separator, fields);
        piece.error = readRow(fields, layout, piece);
        if (!piece.error.empty()) {
            piece.text = line;
            return;
        }
    }
}

std::vector<Piece> readPieces(const CsvLayout& layout, const Progress& progress) {
    constexpr std::size_t pieceBytes = 1 << 19;
    std::vector<Piece> pieces;
    for (std::string_view rest = layout.rows; !rest.empty(); rest.remove_prefix(pieces.back().text.size())) {
        pieces.push_back({rest.substr(0, rest.find('\n', pieceBytes))});
    }
    runInChunks(std::ssize(pieces), 8.0 * pieceBytes, progress, [&](std::int64_t i) { readPiece(layout, pieces[i]); });
    for (const Piece& piece : pieces) {
        if (!piece.error.empty()) {
            throw Error(formatted("{} cannot be read: {}", lineName(layout, piece.text), piece.error));
        }
    }
    return pieces;
}

/// A point or a comma may part thousands instead of decimals.
void checkMarks(const CsvLayout& layout, const std::vector<Piece>& pieces, std::vector<std::string>& warnings) {
    MarkUse points;
    MarkUse commas;
    for (const Piece& piece : pieces) {
        points.merge(piece.points);
        commas.merge(piece.commas);
    }
    const auto example = [&](const MarkUse& use) {
        return formatted("{} in {}", quoted(decodeText(use.first)), lineName(layout, use.first));
    };
    if (!points.first.empty() && !commas.first.empty()) {
        throw Error(formatted("{} has a point and {} has a comma; use one decimal mark, and none for thousands",
                              example(points), example(commas)));
    }
    if (layout.separator != ';' && !commas.first.empty() && !commas.isSurelyDecimal) {
        throw Error(formatted("the comma of {} may mark decimals or thousands; use a decimal point, and no mark for "
                              "thousands",
                              example(commas)));
    }
    if (layout.separator == ';' && !points.first.empty() && !points.isSurelyDecimal) {
        warnings.push_back(formatted("the point of {} is taken to mark decimals, not thousands", example(points)));
    }
}

/// A row whose label starts with # looks like a comment too.
void noteComments(const CsvLayout& layout, const std::vector<Piece>& pieces, std::vector<std::string>& warnings) {
    std::vector<std::string_view> comments;
    for (const Piece& piece : pieces) {
        comments.insert(comments.end(), piece.comments.begin(), piece.comments.end());
    }
    if (!comments.empty()) {
        warnings.push_back(formatted("lines among the points that start with # and are passed over: {}, from {} on",
                                     comments.size(), lineName(layout, comments.front())));
    }
}

/// Frees each piece's numbers as it goes.
Array joined(std::vector<Piece>& pieces, std::vector<double> Piece::* numbers) {
    std::int64_t count = 0;
    for (const Piece& piece : pieces) {
        count += std::ssize(piece.*numbers);
    }
    Array row({1, 1, count}, ScalarType::Float64);
    double* next = row.as<double>().data();
    for (Piece& piece : pieces) {
        const std::vector<double> taken = std::move(piece.*numbers);
        next = std::ranges::copy(taken, next).out;
    }
    return row;
}

} // namespace
} // namespace points

std::vector<std::string> pointFilePatterns() {
    return {"*.csv", "*.tsv", "*.txt", "*.csv.gz", "*.tsv.gz", "*.txt.gz"};
}

bool isPointList(const SourceSettings& source) {
    const QString name = QString::fromStdString(source.path);
    const auto matches = [&](const std::string& pattern) { return name.endsWith(&pattern[1], Qt::CaseInsensitive); };
    const Path path = pathFromUtf8(source.path);
    std::error_code error;
    if (source.raw || isPhantom(source.path) || std::ranges::none_of(pointFilePatterns(), matches) ||
        !is_regular_file(path, error)) {
        return false;
    }
    try {
        const FilePrefix start = readFilePrefix(path, 1U << 14U);
        return std::ranges::none_of(volumeFormats(), [&](const Format& format) { return format.recognises(start); });
    } catch (const Error&) {
        return false; // Opening it as a volume names the file and the cause.
    }
}

PointList readPointList(const std::string& path, const Progress& progress) {
    using namespace points;
    const Path file = pathFromUtf8(path);
    const std::string text = textOf(bytesOf(file, partOf(progress, {0, 0.2})));
    const CsvLayout layout = layoutOf(text);
    std::vector<Piece> pieces = readPieces(layout, partOf(progress, {0.2, 1}));
    PointList list{.unitMm = layout.unitMm, .name = nameOf(file), .warnings = layout.warnings};
    checkMarks(layout, pieces, list.warnings);
    noteComments(layout, pieces, list.warnings);
    list.positions = joined(pieces, &Piece::positions);
    if (list.positions.count() == 0) {
        throw Error("it has a header, but no points");
    }
    if (layout.columns[3]) {
        list.values = joined(pieces, &Piece::values);
    } else {
        list.values = Array({1, 1, list.positions.count() / 3}, ScalarType::UInt8);
        std::ranges::fill(list.values.as<std::uint8_t>(), 1);
    }
    return list;
}

} // namespace raysum
