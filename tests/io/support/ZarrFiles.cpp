#include "tests/io/support/ZarrFiles.h"

#include <QJsonDocument>

#include <blosc.h>
#include <zstd.h>

namespace raysum::test {
namespace {

QByteArray merged(const QByteArray& fields, const QByteArray& changes) {
    QVariantMap all = QJsonDocument::fromJson(json('{' + fields + '}')).toVariant().toMap();
    const QJsonDocument changed = QJsonDocument::fromJson(json('{' + changes + '}'));
    if (changed.isNull()) {
        throw std::logic_error("not JSON: " + changes.toStdString());
    }
    all.insert(changed.toVariant().toMap());
    return QJsonDocument::fromVariant(all).toJson(QJsonDocument::Compact);
}

Shape positionIn(const Shape& shape, std::int64_t index) {
    Shape position(shape.size());
    for (std::size_t dimension = shape.size(); dimension-- > 0; index /= shape[dimension]) {
        position[dimension] = index % shape[dimension];
    }
    return position;
}

QByteArray joinedNumbers(const Shape& numbers, char separator) {
    QByteArrayList texts;
    for (const std::int64_t number : numbers) {
        texts << QByteArray::number(number);
    }
    return texts.join(separator);
}

} // namespace

QByteArray json(QByteArray text) {
    return text.replace('\'', '"');
}

QByteArray zarray(const QByteArray& changes) {
    return merged("'zarr_format':2, 'shape':[2,1,2], 'chunks':[2,1,2], 'dtype':'<i2', 'order':'C', 'fill_value':0,"
                  "'compressor':null, 'filters':null",
                  changes);
}

QByteArray zarrJson(const QByteArray& changes) {
    return merged("'zarr_format':3, 'node_type':'array', 'shape':[2,1,2], 'data_type':'int16', 'fill_value':0,"
                  "'chunk_grid':{'name':'regular', 'configuration':{'chunk_shape':[2,1,2]}},"
                  "'chunk_key_encoding':{'name':'default'},"
                  "'codecs':[{'name':'bytes', 'configuration':{'endian':'little'}}]",
                  changes);
}

QByteArray blosc(const QByteArray& bytes) {
    QByteArray packed(bytes.size() + BLOSC_MAX_OVERHEAD, '\0');
    return packed.first(
        blosc_compress_ctx(5, BLOSC_SHUFFLE, 2, bytes.size(), bytes.data(), packed.data(), packed.size(), "lz4", 0, 1));
}

QByteArray zstd(const QByteArray& bytes) {
    QByteArray packed(static_cast<qsizetype>(ZSTD_compressBound(bytes.size())), '\0');
    return packed.first(
        static_cast<qsizetype>(ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), 1)));
}

QByteArray withCrc32c(const QByteArray& bytes) {
    constexpr std::uint32_t castagnoli = 0x82f63b78;
    std::uint32_t sum = ~0U;
    for (const char byte : bytes) {
        sum ^= static_cast<std::uint8_t>(byte);
        for (int bit = 0; bit < 8; ++bit) {
            sum = (sum >> 1U) ^ ((sum & 1U) * castagnoli);
        }
    }
    return bytes + bytesOf<std::uint32_t>({~sum});
}

QByteArray shard(const QList<QByteArray>& chunks, bool indexAtEnd) {
    const std::int64_t first = indexAtEnd ? 0 : 16 * chunks.size() + 4;
    std::vector<std::int64_t> index;
    QByteArray data;
    for (const QByteArray& chunk : chunks) {
        index.push_back(chunk.isEmpty() ? -1 : first + data.size());
        index.push_back(chunk.isEmpty() ? -1 : chunk.size());
        data += chunk;
    }
    return indexAtEnd ? data + withCrc32c(bytesOf(index)) : withCrc32c(bytesOf(index)) + data;
}

Files countingArray(const QString& folder, const Shape& shape, const Shape& chunk) {
    Files files{{folder + "/.zarray",
                 zarray("'shape':[" + joinedNumbers(shape, ',') + "], 'chunks':[" + joinedNumbers(chunk, ',') + ']')}};
    Shape counts(shape.size());
    std::ranges::transform(shape, chunk, counts.begin(), ceilDivide);
    for (std::int64_t number = 0; number < elementCount(counts); ++number) {
        const Shape position = positionIn(counts, number);
        std::vector<std::int16_t> values;
        for (std::int64_t at = 0; at < elementCount(chunk); ++at) {
            const Shape within = positionIn(chunk, at);
            std::int64_t index = 0;
            for (std::size_t dimension = 0; dimension < shape.size(); ++dimension) {
                index = index * shape[dimension] + position[dimension] * chunk[dimension] + within[dimension];
            }
            values.push_back(static_cast<std::int16_t>(index));
        }
        files.append({folder + '/' + joinedNumbers(position, '.'), bytesOf(values)});
    }
    return files;
}

} // namespace raysum::test
