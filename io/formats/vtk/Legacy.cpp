// VTK's legacy format. VTK's and ITK's readers accept a truncated file, and change colours that are stored as text.
// VTK's also loads every array whole, and ITK's reads no fields or cells. So the keywords are parsed here, and the
// values are read as for any other format.

#include "core/Error.h"
#include "core/Format.h"
#include "io/FormatRegistry.h"
#include "io/formats/vtk/Arrays.h"
#include "io/support/DirectionCosines.h"
#include "io/support/FrameMetadata.h"
#include "io/support/MessageText.h"
#include "io/support/TextHeader.h"
#include "io/support/bytes/Decompression.h"
#include "io/support/samples/ContiguousReader.h"

#include <QRegularExpression>

#include <algorithm>
#include <array>

namespace raysum {
namespace {

/// Walks through lines of keywords and the values between them, which may be of any length.
class Scanner {
public:
    explicit Scanner(const Path& path)
        : m_stream(isGzipFile(path) ? deflateStream(fileStream(path)) : fileStream(path)) {}

    [[nodiscard]] std::int64_t offset() const { return m_offset; }

    /// The next line without the space around it; none at the end.
    std::optional<QString> line() {
        constexpr std::size_t longest = 4096;
        const std::string_view text = ahead(longest);
        std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
        const QString found = decodeText(text.substr(0, end)).trimmed();
        // The first line decides, since binary values that follow a lone return may start with a line feed.
        m_loneReturns =
            m_offset == 0 ? text.substr(end).starts_with('\r') && !text.substr(end).starts_with("\r\n") : m_loneReturns;
        end += !m_loneReturns && text.substr(end).starts_with("\r\n") ? 2 : 1;
        skip(static_cast<std::int64_t>(std::min(end, text.size())));
        return text.empty() ? std::nullopt : std::optional(found);
    }

    /// The words of the next line that has any, but for comments; none at the end.
    QStringList words() {
        while (const std::optional<QString> text = line()) {
            if (!text->isEmpty() && !text->startsWith('#')) {
                return text->simplified().split(' ');
            }
        }
        return {};
    }

    /// Passes over the next line with any words, if it starts with `keyword`.
    void skipLineOf(const char* keyword) {
        if (decodeText(ahead(64)).trimmed().startsWith(keyword, Qt::CaseInsensitive)) {
            words();
        }
    }

    void skip(std::int64_t count) {
        const std::int64_t buffered = std::min<std::int64_t>(count, std::ssize(m_rest));
        m_rest.remove_prefix(buffered);
        if (count > buffered) {
            m_stream->skip(count - buffered);
        }
        m_offset += count;
    }

    void skipWords(std::int64_t count) {
        bool inWord = false;
        for (std::string_view text = ahead(1); count > 0 && !text.empty(); text = ahead(1)) {
            const bool isSpace = static_cast<unsigned char>(text.front()) <= ' ' || text.front() == ',';
            count -= inWord && isSpace ? 1 : 0;
            inWord = !isSpace;
            skip(1);
        }
    }

    /// The top two bits of a binary string say how many bytes its length takes.
    void skipBinaryString() {
        const std::string_view text = ahead(8);
        const unsigned first = text.empty() ? 0 : static_cast<unsigned char>(text.front());
        const std::size_t lengthBytes = 8U >> (first >> 6U);
        if (lengthBytes > std::min<std::size_t>(text.size(), 4)) {
            throw Error("it is truncated or damaged within an array of text");
        }
        std::int64_t length = first % 64;
        for (const char byte : text.substr(1, lengthBytes - 1)) {
            length = length * 256 + static_cast<unsigned char>(byte);
        }
        skip(static_cast<std::int64_t>(lengthBytes) + length);
    }

private:
    /// The next `count` bytes, or as many as there are.
    std::string_view ahead(std::size_t count) {
        if (m_rest.size() < count) {
            const std::size_t kept = m_rest.size();
            m_buffer = std::string(m_rest) + std::string(1U << 16U, '\0');
            m_buffer.resize(kept + m_stream->readUpTo(std::as_writable_bytes(std::span(m_buffer).subspan(kept))));
            m_rest = m_buffer;
        }
        return m_rest.substr(0, count);
    }

    std::unique_ptr<ByteStream> m_stream;
    std::string m_buffer;
    std::string_view m_rest;
    std::int64_t m_offset = 0;
    bool m_loneReturns = false;
};

struct StoredArray {
    QString name;
    SampleType sample;
    std::int64_t components = 1;
    std::int64_t tuples = 0;
    bool onCells = false;
    bool isColor = false;
    std::int64_t offset = 0;
};

SampleType sampleType(const QString& name) {
    using enum SampleType::Kind;
    constexpr std::array<std::pair<const char*, SampleType>, 10> types{{
        {"unsigned_char|vtktypeuint8", {Unsigned, 1}},
        {"(signed_)?char|vtktypeint8", {Signed, 1}},
        {"unsigned_short|vtktypeuint16", {Unsigned, 2}},
        {"short|vtktypeint16", {Signed, 2}},
        {"unsigned_int|vtktypeuint32", {Unsigned, 4}},
        {"int|vtkidtype|vtktypeint32", {Signed, 4}},
        {"unsigned_long|vtktypeuint64", {Unsigned, 8}},
        {"long|vtktypeint64", {Signed, 8}},
        {"float", {Float, 4}},
        {"double", {Float, 8}},
    }};
    for (const auto& [names, type] : types) {
        if (matches(name, names)) {
            return type;
        }
    }
    throw Error(formatted("it holds values of type {}, which Raysum does not read", quoted(name)));
}

std::int64_t countAt(const QStringList& words, qsizetype index) {
    bool isNumber = false;
    const std::int64_t count = words.value(index).toLongLong(&isNumber);
    if (!isNumber || count < 0) {
        throw Error(formatted("its line {} lacks a count", quoted(words.join(' '))));
    }
    return count;
}

/// The grid of a file, and where its arrays lie.
class Contents {
public:
    explicit Contents(const Path& path) : m_scanner(path) {
        readPreamble();
        for (QStringList words = m_scanner.words(); !words.isEmpty(); words = m_scanner.words()) {
            if (!readSection(words)) {
                // Reading the values tells whether what follows them does any harm.
                if (m_arrays.empty()) {
                    throw Error(formatted("it has the line {} where a keyword belongs", quoted(words.join(' '))));
                }
                break;
            }
        }
    }

    [[nodiscard]] bool isText() const { return m_isText; }
    [[nodiscard]] const HeaderFields& grid() const { return m_grid; }
    [[nodiscard]] const std::vector<StoredArray>& arrays() const { return m_arrays; }

private:
    /// The version and a title of any content come first, but a header typed by hand may lack the title.
    void readPreamble() {
        for (int index = 0; index < 8; ++index) {
            const QString line = m_scanner.line().value_or("").toUpper();
            if (line == "ASCII" || line == "BINARY") {
                m_isText = line == "ASCII";
                return;
            }
        }
        throw Error("its header says neither ASCII nor BINARY");
    }

    bool readSection(const QStringList& words) {
        const QString keyword = words.front().toUpper();
        if (keyword == "DATASET") {
            if (words.value(1).toUpper() != "STRUCTURED_POINTS") {
                refuseDataSet(words.value(1));
            }
        } else if (QStringList{"DIMENSIONS", "SPACING", "ASPECT_RATIO", "ORIGIN", "DIRECTION"}.contains(keyword)) {
            m_grid.add(keyword == "ASPECT_RATIO" ? "SPACING" : keyword, words.sliced(1).join(' '));
        } else if (keyword == "POINT_DATA" || keyword == "CELL_DATA") {
            m_tuples = countAt(words, 1);
            m_onCells = keyword == "CELL_DATA";
        } else if (keyword == "FIELD") {
            readField(countAt(words, 2));
        } else if (keyword == "METADATA") {
            skipMetadata();
        } else {
            return readAttribute(keyword, words);
        }
        return true;
    }

    bool readAttribute(const QString& keyword, const QStringList& words) {
        const QString colorType = m_isText ? "float" : "unsigned_char";
        const QMap<QString, int> fixedComponents{{"VECTORS", 3},  {"NORMALS", 3},    {"TENSORS", 9},
                                                 {"TENSORS6", 6}, {"GLOBAL_IDS", 1}, {"PEDIGREE_IDS", 1}};
        if (keyword == "SCALARS") {
            m_scanner.skipLineOf("LOOKUP");
            readArray(words.value(1), words.value(2), words.size() > 3 ? countAt(words, 3) : 1, m_tuples);
        } else if (keyword == "COLOR_SCALARS") {
            readArray(words.value(1), colorType, countAt(words, 2), m_tuples, true);
        } else if (keyword == "TEXTURE_COORDINATES") {
            readArray(words.value(1), words.value(3), countAt(words, 2), m_tuples);
        } else if (keyword == "LOOKUP_TABLE") {
            skipValues(colorType, sizeProduct(4, countAt(words, 2)));
        } else if (fixedComponents.contains(keyword)) {
            readArray(words.value(1), words.value(2), fixedComponents[keyword], m_tuples);
        } else {
            return false;
        }
        return true;
    }

    void readField(std::int64_t arrayCount) {
        while (arrayCount > 0) {
            const QStringList words = m_scanner.words();
            if (words.isEmpty()) {
                return;
            }
            if (words.front() == "METADATA") {
                skipMetadata();
                continue;
            }
            if (words.front() != "NULL_ARRAY") {
                readArray(words.front(), words.value(3), countAt(words, 1), countAt(words, 2));
            }
            --arrayCount;
        }
    }

    void skipMetadata() {
        while (!m_scanner.line().value_or("").isEmpty()) {
        }
    }

    void readArray(const QString& name, const QString& type, std::int64_t components, std::int64_t tuples,
                   bool isColor = false) {
        const bool holdsNumbers = type.toLower() != "string" && type.toLower() != "bit";
        if (m_tuples > 0 && holdsNumbers) {
            m_arrays.push_back({decodeText(QByteArray::fromPercentEncoding(name.toUtf8()).toStdString()),
                                sampleType(type), components, tuples, m_onCells, isColor, m_scanner.offset()});
        }
        skipValues(type.toLower(), tuples == 0 ? 0 : sizeProduct(components, tuples));
    }

    void skipValues(const QString& type, std::int64_t count) {
        if (type != "string" && m_isText) {
            m_scanner.skipWords(count);
        } else if (type != "string") {
            m_scanner.skip(type == "bit" || count == 0 ? ceilDivide(count, 8)
                                                       : sizeProduct(count, sampleType(type).bytes));
        } else if (m_isText) {
            while (count-- > 0 && m_scanner.line()) {
            }
        } else {
            while (count-- > 0) {
                m_scanner.skipBinaryString();
            }
        }
    }

    Scanner m_scanner;
    bool m_isText = false;
    HeaderFields m_grid;
    std::vector<StoredArray> m_arrays;
    std::int64_t m_tuples = 0; ///< Of the present section; 0 before the first.
    bool m_onCells = false;
};

bool isLegacyVtk(const FilePrefix& start) {
    static const QRegularExpression firstLine(R"((*UCP)^\x{feff}?\s*#\s*vtk\s+DataFile)",
                                              QRegularExpression::CaseInsensitiveOption);
    return QString::fromUtf8(std::string_view(start.bytes).substr(0, 64)).contains(firstLine);
}

/// `header` still has the size in points.
void readPosition(const HeaderFields& fields, bool onCells, ImageInfo& header) {
    if (!fields.has("ORIGIN")) {
        return;
    }
    const auto vector = [&](const char* name, std::int64_t count, std::size_t first, std::size_t step) {
        const std::vector<double> numbers = fields.numbers(name, count);
        return Vec3{numbers[first], numbers[first + step], numbers[first + 2 * step]};
    };
    VtkGrid grid{.points = header.size, .origin = vector("ORIGIN", 3, 0, 1)};
    if (fields.has("SPACING")) {
        grid.spacing = vector("SPACING", 3, 0, 1);
    }
    if (fields.has("DIRECTION")) { // Row by row, with an axis in each column.
        grid.direction = {vector("DIRECTION", 9, 0, 3), vector("DIRECTION", 9, 1, 3), vector("DIRECTION", 9, 2, 3)};
    }
    setGridPosition(header, grid, onCells);
}

std::unique_ptr<ImageReader> openLegacyVtk(const Path& path, const SourceSettings& options,
                                           const Progress& /*progress*/) {
    const Contents contents(path);
    const std::vector<std::int64_t> points = contents.grid().integers("DIMENSIONS", 3);
    ImageInfo header{.size = {points[0], points[1], points[2]}};
    if (contents.grid().has("SPACING")) {
        const std::vector<double> spacing = contents.grid().numbers("SPACING", 3);
        header.spacingMm = {knownSpacing(spacing[0]), knownSpacing(spacing[1]), knownSpacing(spacing[2])};
    }

    std::vector<StoredArray> arrays = contents.arrays();
    std::ranges::stable_sort(arrays, {}, [](const StoredArray& array) {
        return std::pair(array.components > 1 && !array.isColor, array.onCells);
    });
    QStringList names;
    std::ranges::transform(arrays, std::back_inserter(names), &StoredArray::name);
    const StoredArray& array = arrays.at(chooseArray(names, options.dataset, header));
    readPosition(contents.grid(), array.onCells, header);
    header.size = array.onCells ? cellsBetween(header.size) : header.size;
    if (const std::int64_t voxels = sizeProduct(sizeProduct(header.size.x, header.size.y), header.size.z);
        voxels != array.tuples) {
        throw Error(
            formatted("its DIMENSIONS call for {}, but it announces {}", counted(voxels, "value"), array.tuples));
    }
    // As text, a colour's bytes are written as fractions.
    header.rescale.slope = array.isColor && contents.isText() ? 255 : 1;
    setFrameDimensions(header, {{array.components, true}});
    const bool isBytes = array.isColor || array.sample == SampleType{SampleType::Kind::Unsigned, 1};
    return openContiguous(std::move(header), {.sample = array.sample,
                                              .order = std::endian::big,
                                              .components = array.components,
                                              .color = isBytes && (array.components == 3 || array.components == 4),
                                              .files = {{path, array.offset}},
                                              .encoding = contents.isText() ? Encoding::Text : Encoding::Raw});
}

} // namespace

Format legacyVtkFormat() {
    return {.name = "VTK",
            .filePatterns = {"*.vtk"},
            .recognises = isLegacyVtk,
            .open = openLegacyVtk,
            .hasDatasets = true};
}

} // namespace raysum
