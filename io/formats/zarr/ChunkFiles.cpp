#include "io/formats/zarr/ChunkFiles.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/support/MessageText.h"

#include <QFloat16>
#include <QtEndian>

namespace raysum::zarr {
namespace {

constexpr std::int64_t indexEntryBytes = 2 * sizeof(std::uint64_t);

/// Adds the file's name to the errors of `use`.
template <typename Use>
auto namingFile(const ArrayLayout& layout, const std::string& key, const Use& use) {
    const auto named = [&](std::string_view cause) {
        return Error(formatted("its {} {}: {}", layout.sharding ? "shard" : "chunk",
                               quoted(QString::fromStdString(nameOf(layout.folder) + '/' + key)), cause));
    };
    try {
        return use();
    } catch (const Error& error) {
        throw named(error.what());
    } catch (const std::filesystem::filesystem_error& error) {
        throw named(error.code().message());
    }
}

} // namespace

std::optional<ChunkFiles::Location> ChunkFiles::find(const Shape& position) {
    if (m_layout.sharding) {
        return findInShard(*m_layout.sharding, position);
    }
    const std::string key = keyOf(position);
    const Path path = m_layout.folder / key;
    if (isAbsent(path)) {
        return std::nullopt;
    }
    return Location{key, 0, namingFile(m_layout, key, [&] { return fileSize(path); })};
}

void ChunkFiles::read(const Location& location, ChunkDecoder& decoder, std::byte* voxels) const {
    const std::int64_t count = elementCount(m_layout.chunkShape);
    Array halves = m_layout.hasHalfFloats() ? Array({count}, ScalarType::UInt16) : Array();
    const std::span samples(m_layout.hasHalfFloats() ? halves.bytes() : voxels, m_layout.chunkBytes());
    namingFile(m_layout, location.key, [&] {
        const auto file = fileStream(m_layout.folder / location.key);
        file->skip(location.offset);
        decoder.decode(m_layout.codecs, *file, location.byteCount, samples);
    });
    decodeSamples(samples, m_layout.sample, m_layout.codecs.order);
    if (m_layout.hasHalfFloats()) {
        qFloatFromFloat16(reinterpret_cast<float*>(voxels), reinterpret_cast<const qfloat16*>(halves.bytes()), count);
    }
}

std::string ChunkFiles::keyOf(const Shape& position) const {
    std::string key = m_layout.keysStartWithC ? "c" : "";
    for (const std::int64_t index : position) {
        if (!key.empty()) {
            key += m_layout.separator;
        }
        key += std::to_string(index);
    }
    return key;
}

std::optional<ChunkFiles::Location> ChunkFiles::findInShard(const Sharding& sharding, const Shape& position) {
    constexpr std::uint64_t empty = ~std::uint64_t{0};
    Shape ofShard = position;
    std::int64_t entry = 0;
    for (std::size_t dimension = 0; dimension < position.size(); ++dimension) {
        ofShard[dimension] /= sharding.chunkCounts[dimension];
        entry += position[dimension] % sharding.chunkCounts[dimension] * sharding.indexStrides[dimension];
    }
    const std::string key = keyOf(ofShard);
    const std::shared_ptr<Shard> shard = cachedShard(sharding, key);
    return namingFile(m_layout, key, [&]() -> std::optional<Location> {
        if (const std::scoped_lock lock(shard->mutex); !shard->isRead) {
            readIndex(sharding, key, *shard);
            shard->isRead = true;
        }
        if (shard->index.empty()) {
            return std::nullopt;
        }
        const std::uint64_t offset = shard->index[2 * entry];
        const std::uint64_t length = shard->index[2 * entry + 1];
        if (offset == empty && length == empty) {
            return std::nullopt;
        }
        const auto size = static_cast<std::uint64_t>(shard->byteCount);
        if (offset > size || length > size - offset) {
            throw Error("it is damaged: its index places a chunk past its end");
        }
        return Location{key, static_cast<std::int64_t>(offset), static_cast<std::int64_t>(length)};
    });
}

std::shared_ptr<ChunkFiles::Shard> ChunkFiles::cachedShard(const Sharding& sharding, const std::string& key) {
    constexpr std::int64_t mostBytes = 128 << 20;
    constexpr std::int64_t bytesToKeepOne = 256;
    const std::int64_t bytesEach = elementCount(sharding.chunkCounts) * indexEntryBytes + bytesToKeepOne;
    const std::scoped_lock lock(m_mutex);
    if (std::ssize(m_shards) > mostBytes / bytesEach) {
        m_shards.clear();
    }
    std::shared_ptr<Shard>& shard = m_shards[key];
    if (!shard) {
        shard = std::make_shared<Shard>();
    }
    return shard;
}

void ChunkFiles::readIndex(const Sharding& sharding, const std::string& key, Shard& shard) const {
    const Path path = m_layout.folder / key;
    if (isAbsent(path)) {
        return;
    }
    const auto file = fileStream(path);
    const std::int64_t count = elementCount(sharding.chunkCounts);
    const std::int64_t indexBytes = count * indexEntryBytes + (sharding.indexCodecs.outerChecksum ? checksumBytes : 0);
    shard.byteCount = fileSize(path);
    if (shard.byteCount < indexBytes) {
        throw Error(
            formatted("it is truncated: it has {} bytes, but its index alone needs {}", shard.byteCount, indexBytes));
    }
    file->skip(sharding.indexAtEnd ? shard.byteCount - indexBytes : 0);
    shard.index.resize(2 * count);
    ChunkDecoder().decode(sharding.indexCodecs, *file, indexBytes, std::as_writable_bytes(std::span(shard.index)));
    if (sharding.indexCodecs.order != std::endian::native) {
        qbswap<sizeof(std::uint64_t)>(shard.index.data(), 2 * count, shard.index.data());
    }
}

} // namespace raysum::zarr
