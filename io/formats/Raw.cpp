// Voxels without a header of their own.

#include "io/formats/Raw.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/support/MessageText.h"
#include "io/support/TextHeader.h"
#include "io/support/samples/ContiguousReader.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QtEndian>

namespace raysum {
namespace {

SampleType sampleOf(ScalarType type) {
    using enum SampleType::Kind;
    const bool isUnsigned = typeName(type).starts_with('u');
    return {isInteger(type) ? (isUnsigned ? Unsigned : Signed) : Float, static_cast<int>(bytesPerValue(type))};
}

QFileInfo nameInfo(const Path& file) {
    return QFileInfo(QString::fromStdString(nameOf(file)));
}

bool namesDataFile(const Path& header, const Path& file) {
    static const QRegularExpression field(R"(^(?:ElementDataFile|data ?file)\s*[=:]\s*(.+)$)",
                                          QRegularExpression::CaseInsensitiveOption);
    try {
        for (const QString& line : HeaderLines(readFilePrefix(header, 1U << 16U)).rest().filter(field)) {
            const std::optional<Path> named = findBeside(header, field.match(line).captured(1));
            if (std::error_code error; named && equivalent(*named, file, error)) {
                return true;
            }
        }
        return false;
    } catch (const Error&) {
        // A neighbour that cannot be read says nothing about this file.
        return false;
    }
}

} // namespace

std::int64_t unpackedSize(const Path& file) {
    if (!isGzipFile(file)) {
        return static_cast<std::int64_t>(file_size(file));
    }
    std::array<char, 4> last{};
    openForReading(file)->seekg(-std::ssize(last), std::ios::end).read(last.data(), last.size());
    return qFromLittleEndian<std::uint32_t>(last.data());
}

std::unique_ptr<ImageReader> openRaw(const Path& file, const RawLayout& raw) {
    const SampleType sample = sampleOf(raw.type);
    const std::int64_t needed =
        raw.offsetBytes + sizeProduct(sizeProduct(raw.size.x, raw.size.y), sizeProduct(raw.size.z, sample.bytes));
    const bool startsAsGzip = isGzipFile(file);
    const auto stored = static_cast<std::int64_t>(file_size(file));
    const bool gzipped = startsAsGzip && stored != needed;
    if (!gzipped && stored < needed) {
        throw Error(formatted("it is too short for --raw: that layout needs {}, but the file has {}",
                              counted(needed, "byte"), stored));
    }
    ImageInfo header{.size = raw.size};
    if (const std::int64_t surplus = gzipped ? unpackedSize(file) - needed : stored - needed; surplus > 0) {
        header.warnings.push_back(
            formatted("it is {} longer than the --raw layout; check the size, the type and the offset",
                      counted(surplus, "byte")));
    }
    return openContiguous(std::move(header), {.sample = sample,
                                              .order = raw.bigEndian ? std::endian::big : std::endian::little,
                                              .files = {{file, raw.offsetBytes}}});
}

std::optional<Path> headerNaming(const Path& file) {
    std::vector<Path> headers;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(absolute(file).parent_path(), error)) {
        if (const QString suffix = nameInfo(entry.path()).suffix().toLower(); suffix == "mhd" || suffix == "nhdr") {
            headers.push_back(entry.path());
        }
    }
    sortNaturally(headers);
    std::ranges::stable_partition(
        headers, [&](const Path& header) { return nameInfo(header).baseName() == nameInfo(file).baseName(); });
    const auto found = std::ranges::find_if(headers, [&](const Path& header) { return namesDataFile(header, file); });
    return found == headers.end() ? std::nullopt : std::optional(*found);
}

std::optional<Path> descriptionBeside(const Path& file) {
    for (const char* extension : {".mhd", ".nhdr", ".hdr", ".vgi", ".dat", ".par", ".info", ".txt"}) {
        const std::optional<Path> other = findBeside(file, nameInfo(file).completeBaseName() + extension);
        if (other && nameOf(*other) != nameOf(file)) {
            return other;
        }
    }
    return std::nullopt;
}

} // namespace raysum
