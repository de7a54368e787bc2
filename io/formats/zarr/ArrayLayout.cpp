#include "io/formats/zarr/ArrayLayout.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/support/ArrayAxes.h"
#include "io/support/MessageText.h"
#include "io/support/samples/ContiguousReader.h"

#include <QFloat16>
#include <QJsonArray>
#include <QRegularExpression>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace raysum::zarr {
namespace {

/// The array's dimensions as they are stored, the slowest first.
using StorageOrder = std::vector<std::size_t>;

[[noreturn]] void refuseField(std::string_view field) {
    throw Error(formatted("its array's metadata are damaged: they give no valid {}", field));
}

[[noreturn]] void refuseFeature(std::string_view kind, const QString& name, std::string_view where = {}) {
    throw Error(formatted("it uses the {} {}{}, which Raysum does not read", kind, quoted(name), where));
}

/// An extension is an object with a name, or just the name. Zarr 2 has an id instead.
QString extensionName(const QJsonValue& extension) {
    return extension.toString(extension["name"].toString(extension["id"].toString()));
}

Shape sizesOf(const QJsonValue& list, std::string_view field, std::optional<std::size_t> rank = {}) {
    const QJsonArray items = list.toArray();
    if (!list.isArray() || std::cmp_not_equal(checkedRank(items.size()), rank.value_or(items.size()))) {
        refuseField(field);
    }
    Shape sizes;
    for (std::int64_t bytes = sizeof(double); const QJsonValue item : items) {
        sizes.push_back(item.toInteger(-1));
        if (sizes.back() < 0) {
            refuseField(field);
        }
        bytes = sizeProduct(bytes, sizes.back());
    }
    return sizes;
}

StorageOrder plainOrder(std::size_t rank) {
    StorageOrder order(rank);
    std::iota(order.begin(), order.end(), std::size_t{0});
    return order;
}

StorageOrder transposed(const StorageOrder& order, const QJsonValue& permutation) {
    StorageOrder result;
    for (const QJsonValue index : permutation.toArray()) {
        const auto from = static_cast<std::size_t>(index.toInteger(-1));
        result.push_back(from < order.size() ? order[from] : order.size());
    }
    if (!std::ranges::is_permutation(result, order)) {
        refuseField("order to transpose by");
    }
    return result;
}

Shape stridesOf(const Shape& shape, const StorageOrder& order) {
    Shape strides(shape.size());
    std::int64_t stride = 1;
    for (std::size_t index = order.size(); index-- > 0;) {
        strides[order[index]] = stride;
        stride *= shape[order[index]];
    }
    return strides;
}

[[noreturn]] void refuseType(const QJsonValue& type) {
    throw Error(formatted("it holds {}, not real numbers of up to 64 bits",
                          type.isArray() ? "records" : "values of type " + quoted(extensionName(type))));
}

SampleType::Kind kindOf(QChar letter) {
    using enum SampleType::Kind;
    return letter == 'f' ? Float : (letter == 'i' ? Signed : Unsigned);
}

std::optional<double> floatFromHex(const QString& text, int bytes) {
    bool valid = false;
    const std::uint64_t bits = text.toULongLong(&valid, 16);
    if (!valid || !text.startsWith("0x") || text.size() != 2 + 2 * bytes) {
        return std::nullopt;
    }
    if (bytes == 2) {
        return static_cast<float>(std::bit_cast<qfloat16>(static_cast<std::uint16_t>(bits)));
    }
    return bytes == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
}

std::optional<double> floatFillValue(const QJsonValue& value, int bytes) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    if (value.isDouble()) {
        const auto single = static_cast<float>(value.toDouble());
        return bytes == 8 ? value.toDouble() : (bytes == 4 ? single : static_cast<float>(qfloat16(single)));
    }
    if (value == "NaN") {
        return std::numeric_limits<double>::quiet_NaN();
    }
    if (value == "Infinity" || value == "-Infinity") {
        return value == "Infinity" ? infinity : -infinity;
    }
    return floatFromHex(value.toString(), bytes);
}

std::optional<double> integerFillValue(const QJsonValue& value, SampleType sample) {
    const double count = std::ldexp(1.0, 8 * sample.bytes);
    const double lowest = sample.kind == SampleType::Kind::Signed ? -count / 2 : 0;
    const double number = value.isBool() ? static_cast<double>(value.toBool()) : value.toDouble(NAN);
    const bool fits = number >= lowest && number <= lowest + count - 1 && number == std::trunc(number);
    return fits ? std::optional(number) : std::nullopt;
}

double fillValueOf(const QJsonValue& value, SampleType sample) {
    if (value.isNull()) {
        return 0; // Zarr leaves it open, and zarr-python gives 0.
    }
    const std::optional<double> fill =
        sample.kind == SampleType::Kind::Float ? floatFillValue(value, sample.bytes) : integerFillValue(value, sample);
    if (!fill) {
        refuseField("fill_value");
    }
    return *fill;
}

char separatorOf(const QJsonValue& value, char usual) {
    if (value.isUndefined() || value.isNull()) {
        return usual;
    }
    if (value != "." && value != "/") {
        refuseField("separator");
    }
    return value == "." ? '.' : '/';
}

/// OME-Zarr 0.2 nested its chunks in folders before Zarr 2 had a field to say so.
char separatorOnDisk(const ArrayLayout& layout) {
    const QString firstKey = QStringList(std::ssize(layout.shape), "0").join('.');
    if (isStored(layout.folder / firstKey.toStdString())) {
        return '.';
    }
    const auto holdsChunks = [](const Path& entry) {
        return nameOf(entry).find_first_not_of("0123456789") == std::string::npos && isFolder(entry);
    };
    return std::ranges::any_of(folderEntries(layout.folder), holdsChunks) ? '/' : '.';
}

Compression compressionNamed(const QString& name) {
    using enum Compression;
    const std::array<std::pair<const char*, Compression>, 5> known{
        {{"blosc", Blosc}, {"zstd", Zstd}, {"gzip", Deflate}, {"zlib", Deflate}, {"bz2", Bzip2}}};
    for (const auto& [id, compression] : known) {
        if (name == id || name == QString("numcodecs.") + id) {
            return compression;
        }
    }
    refuseFeature("codec", name);
}

/// The codecs from "bytes" on.
ByteCodecs byteCodecsOf(const QJsonArray& list, int bytesPerSample) {
    if (list.isEmpty()) {
        refuseField("codecs");
    }
    if (const QString first = extensionName(list.first()); first != "bytes") {
        refuseFeature("codec", first, first == "sharding_indexed" ? " within a shard" : "");
    }
    const QJsonValue endian = list.first()["configuration"]["endian"];
    if (endian != "little" && endian != "big" && bytesPerSample > 1) {
        refuseField("byte order");
    }
    ByteCodecs codecs{.order = endian == "big" ? std::endian::big : std::endian::little};
    for (qsizetype index = 1; index < list.size(); ++index) {
        const QString name = extensionName(list[index]);
        if (name == "crc32c") {
            if (std::exchange(codecs.outerChecksum, true)) {
                refuseFeature("codec", name, " twice in a row");
            }
        } else if (std::exchange(codecs.compression, compressionNamed(name)) != Compression::None) {
            refuseFeature("codec", name, " on top of another compression");
        } else {
            codecs.innerChecksum = std::exchange(codecs.outerChecksum, false);
        }
    }
    return codecs;
}

/// Takes the transpositions from the front of `codecs`.
void takeTranspositions(QJsonArray& codecs, StorageOrder& order) {
    qsizetype count = 0;
    for (; count < codecs.size() && extensionName(codecs.at(count)) == "transpose"; ++count) {
        order = transposed(order, codecs.at(count)["configuration"]["order"]);
    }
    codecs = QJsonArray::fromVariantList(codecs.toVariantList().mid(count));
}

/// Turns the layout's chunks into shards of smaller ones.
Sharding splitIntoInnerChunks(ArrayLayout& layout, const QJsonValue& configuration, const StorageOrder& order) {
    constexpr std::int64_t mostChunks = 1 << 20;
    const Shape inner = sizesOf(configuration["chunk_shape"], "shape of a shard's chunks", order.size());
    Sharding sharding{.chunkCounts = Shape(order.size())};
    for (std::size_t index = 0; index < order.size(); ++index) {
        const std::int64_t outer = std::exchange(layout.chunkShape[order[index]], inner[index]);
        if (outer % inner[index] != 0) {
            refuseField("shape of a shard's chunks");
        }
        sharding.chunkCounts[order[index]] = outer / inner[index];
    }
    if (elementCount(sharding.chunkCounts) > mostChunks) {
        throw Error(formatted("its shards have {} chunks each, but at most {} are read",
                              elementCount(sharding.chunkCounts), mostChunks));
    }
    sharding.indexStrides = stridesOf(sharding.chunkCounts, order);
    sharding.indexCodecs = byteCodecsOf(configuration["index_codecs"].toArray(), sizeof(std::uint64_t));
    if (sharding.indexCodecs.compression != Compression::None) {
        refuseField("index_codecs");
    }
    const QJsonValue location = configuration["index_location"];
    if (!location.isUndefined() && location != "start" && location != "end") {
        refuseField("index_location");
    }
    sharding.indexAtEnd = location != "start";
    return sharding;
}

void readVersion2(ArrayLayout& layout, const QJsonObject& metadata) {
    static const QRegularExpression number(R"(^(?:[<>|](b1|[iu]1)|[<>]([iuf][248]))$)");
    const QString type = metadata["dtype"].toString();
    if (!number.match(type).hasMatch()) {
        refuseType(metadata["dtype"]);
    }
    layout.sample = {kindOf(type[1]), type[2].digitValue()};
    layout.codecs.order = type[0] == '>' ? std::endian::big : std::endian::little;

    layout.chunkShape = sizesOf(metadata["chunks"], "chunks", layout.shape.size());
    StorageOrder order = plainOrder(layout.shape.size());
    if (metadata["order"] == "F") {
        std::ranges::reverse(order);
    } else if (metadata["order"] != "C") {
        refuseField("order");
    }
    layout.chunkStrides = stridesOf(layout.chunkShape, order);
    const QJsonValue separator = metadata["dimension_separator"];
    layout.separator = separatorOf(separator, separator.isString() ? '.' : separatorOnDisk(layout));

    if (const QJsonValue filters = metadata["filters"]; !filters.toArray().isEmpty()) {
        refuseFeature("filter", extensionName(filters[0]));
    } else if (!filters.isArray() && !filters.isNull() && !filters.isUndefined()) {
        refuseField("filters");
    }
    if (const QJsonValue compressor = metadata["compressor"]; compressor.isUndefined()) {
        refuseField("compressor");
    } else if (!compressor.isNull()) {
        layout.codecs.compression = compressionNamed(extensionName(compressor));
    }
}

void requireNoExtensions(const QJsonObject& metadata) {
    const QStringList known{"zarr_format",         "node_type",  "shape",  "data_type",  "chunk_grid",
                            "chunk_key_encoding",  "fill_value", "codecs", "attributes", "dimension_names",
                            "storage_transformers"};
    for (const QString& field : metadata.keys()) {
        if (!known.contains(field) && metadata[field]["must_understand"] != false) {
            refuseFeature("extension", field);
        }
    }
    if (const QJsonArray transformers = metadata["storage_transformers"].toArray(); !transformers.isEmpty()) {
        refuseFeature("storage transformer", extensionName(transformers.first()));
    }
}

void readVersion3(ArrayLayout& layout, const QJsonObject& metadata) {
    static const QRegularExpression number(R"(^(?:bool|u?int(8|16|32|64)|float(16|32|64))$)");
    requireNoExtensions(metadata);
    const QString type = extensionName(metadata["data_type"]);
    const QRegularExpressionMatch match = number.match(type);
    if (!match.hasMatch()) {
        refuseType(metadata["data_type"]);
    }
    layout.sample = {kindOf(type[0]), std::max(1, match.captured(match.lastCapturedIndex()).toInt() / 8)};

    const QJsonValue grid = metadata["chunk_grid"];
    if (extensionName(grid) != "regular") {
        refuseFeature("chunk grid", extensionName(grid));
    }
    layout.chunkShape = sizesOf(grid["configuration"]["chunk_shape"], "chunk_shape", layout.shape.size());

    const QJsonValue keys = metadata["chunk_key_encoding"];
    layout.keysStartWithC = extensionName(keys) == "default";
    if (!layout.keysStartWithC && extensionName(keys) != "v2") {
        refuseFeature("chunk key encoding", extensionName(keys));
    }
    layout.separator = separatorOf(keys["configuration"]["separator"], layout.keysStartWithC ? '/' : '.');

    QJsonArray codecs = metadata["codecs"].toArray();
    StorageOrder order = plainOrder(layout.shape.size());
    takeTranspositions(codecs, order);
    if (extensionName(codecs.at(0)) == "sharding_indexed") {
        if (codecs.size() > 1) {
            refuseFeature("codec", extensionName(codecs.at(1)), " on whole shards");
        }
        const QJsonValue configuration = codecs.at(0)["configuration"];
        layout.sharding = splitIntoInnerChunks(layout, configuration, order);
        codecs = configuration["codecs"].toArray();
        takeTranspositions(codecs, order);
    }
    layout.chunkStrides = stridesOf(layout.chunkShape, order);
    layout.codecs = byteCodecsOf(codecs, layout.sample.bytes);
}

} // namespace

ArrayLayout layoutOf(const Path& folder, int version, const QJsonObject& metadata) {
    constexpr std::int64_t mostChunkBytes = 1 << 30;
    ArrayLayout layout{.folder = folder, .shape = sizesOf(metadata["shape"], "shape")};
    (version == 2 ? readVersion2 : readVersion3)(layout, metadata);
    layout.fillValue = fillValueOf(metadata["fill_value"], layout.sample);
    if (layout.chunkBytes() > mostChunkBytes) {
        throw Error(formatted("its chunks have {} each, but at most {} are read",
                              byteSize(static_cast<double>(layout.chunkBytes())), byteSize(mostChunkBytes)));
    }
    return layout;
}

} // namespace raysum::zarr
