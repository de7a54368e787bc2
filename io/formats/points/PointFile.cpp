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

namespace raysum {
namespace points {
namespace {

std::string bytesOf(const Path& path, const Progress& progress) {
    constexpr std::size_t step = 4 << 20;
    const auto stream = isGzipFile(path) ? deflateStream(fileStream(path)) : fileStream(path);
    const std::size_t fileBytes = file_size(path);
    // The numbers can take several times the memory of their text.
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

/// How the numbers use one decimal mark, the point or the comma.
struct DecimalMarkUse {
    std::string_view first;
    bool isSurelyDecimal = false;

    void add(std::string_view field) { merge({field, isSurelyDecimal || !mayBeGrouped(field)}); }

    void merge(const DecimalMarkUse& other) {
        first = first.empty() ? other.first : first;
        isSurelyDecimal = isSurelyDecimal || other.isSurelyDecimal;
    }
};

/// Whole lines, which one thread reads.
struct Chunk {
    std::string_view text;
    std::vector<double> positions;
    std::vector<double> values;
    DecimalMarkUse points;
    DecimalMarkUse commas;
    std::vector<std::string_view> comments;
    std::string error; ///< Of the line at which `text` then starts.
};

std::string lineName(const CsvLayout& layout, std::string_view within) {
    const std::string_view before = layout.rows.substr(0, within.data() - layout.rows.data());
    return formatted("line {}", layout.firstLine + std::ranges::count(before, '\n'));
}

/// Returns what is wrong with the row, if anything.
std::string readRow(const Fields& fields, const CsvLayout& layout, Chunk& chunk) {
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
            (number->mark == '.' ? chunk.points : chunk.commas).add(field);
        }
        row[slot] = number->value;
    }
    chunk.positions.insert(chunk.positions.end(), row.begin(), row.begin() + 3);
    if (layout.columns[3]) {
        chunk.values.push_back(row[3]);
    }
    return {};
}

void readChunk(const CsvLayout& layout, Chunk& chunk) {
    Fields fields;
    while (!chunk.text.empty()) {
        const std::string_view line = takeLine(chunk.text);
        if (isEmptyRow(line) || trimmed(line) == layout.header) {
            continue;
        }
        if (isComment(line)) {
            chunk.comments.push_back(line);
            continue;
        }
        split(line, layout.separator, fields);
        chunk.error = readRow(fields, layout, chunk);
        if (!chunk.error.empty()) {
            chunk.text = line;
            return;
        }
    }
}

std::vector<Chunk> readChunks(const CsvLayout& layout, const Progress& progress) {
    constexpr std::size_t chunkBytes = 1 << 19;
    std::vector<Chunk> chunks;
    for (std::string_view rest = layout.rows; !rest.empty(); rest.remove_prefix(chunks.back().text.size())) {
        chunks.push_back({rest.substr(0, rest.find('\n', chunkBytes))});
    }
    runInChunks(std::ssize(chunks), 8.0 * chunkBytes, progress, [&](std::int64_t i) { readChunk(layout, chunks[i]); });
    for (const Chunk& chunk : chunks) {
        if (!chunk.error.empty()) {
            throw Error(formatted("{} cannot be read: {}", lineName(layout, chunk.text), chunk.error));
        }
    }
    return chunks;
}

/// A point or a comma may be a thousands separator instead of a decimal mark.
void checkDecimalMarks(const CsvLayout& layout, const std::vector<Chunk>& chunks, std::vector<std::string>& warnings) {
    DecimalMarkUse points;
    DecimalMarkUse commas;
    for (const Chunk& chunk : chunks) {
        points.merge(chunk.points);
        commas.merge(chunk.commas);
    }
    const auto example = [&](const DecimalMarkUse& use) {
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
void noteComments(const CsvLayout& layout, const std::vector<Chunk>& chunks, std::vector<std::string>& warnings) {
    std::vector<std::string_view> comments;
    for (const Chunk& chunk : chunks) {
        comments.insert(comments.end(), chunk.comments.begin(), chunk.comments.end());
    }
    if (!comments.empty()) {
        warnings.push_back(formatted("lines among the points that start with # and are passed over: {}, from {} on",
                                     comments.size(), lineName(layout, comments.front())));
    }
}

/// Frees each chunk's numbers as it goes.
Array joined(std::vector<Chunk>& chunks, std::vector<double> Chunk::* numbers) {
    std::int64_t count = 0;
    for (const Chunk& chunk : chunks) {
        count += std::ssize(chunk.*numbers);
    }
    Array row({1, 1, count}, ScalarType::Float64);
    double* next = row.as<double>().data();
    for (Chunk& chunk : chunks) {
        const std::vector<double> taken = std::move(chunk.*numbers);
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
    std::vector<Chunk> chunks = readChunks(layout, partOf(progress, {0.2, 1}));
    PointList list{.unitMm = layout.unitMm, .name = nameOf(file), .warnings = layout.warnings};
    checkDecimalMarks(layout, chunks, list.warnings);
    noteComments(layout, chunks, list.warnings);
    list.positions = joined(chunks, &Chunk::positions);
    if (list.positions.count() == 0) {
        throw Error("it has a header, but no points");
    }
    if (layout.columns[3]) {
        list.values = joined(chunks, &Chunk::values);
    } else {
        list.values = Array({1, 1, list.positions.count() / 3}, ScalarType::UInt8);
        std::ranges::fill(list.values.as<std::uint8_t>(), 1);
    }
    return list;
}

} // namespace raysum
