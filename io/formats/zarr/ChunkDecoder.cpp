#include "io/formats/zarr/ChunkDecoder.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/support/bytes/Decompression.h"

#include <QtEndian>

#include <blosc.h>
#include <isa-l/crc.h>
#include <zstd.h>

#include <algorithm>

namespace raysum::zarr {
namespace {

class PackedBytes final : public ByteStream {
public:
    explicit PackedBytes(std::span<const std::byte> bytes) : m_rest(bytes) {}

    std::size_t readUpTo(std::span<std::byte> bytes) override {
        const std::size_t count = std::min(bytes.size(), m_rest.size());
        std::copy_n(m_rest.data(), count, bytes.data());
        m_rest = m_rest.subspan(count);
        return count;
    }

private:
    std::span<const std::byte> m_rest;
};

void requireChecksum(std::span<std::byte> bytes, const std::byte* stated) {
    const std::uint32_t sum =
        ~crc32_iscsi(reinterpret_cast<unsigned char*>(bytes.data()), static_cast<int>(bytes.size()), ~0U);
    if (sum != qFromLittleEndian<std::uint32_t>(stated)) {
        throw Error("it is damaged: its checksum is wrong");
    }
}

bool unpackBlosc(std::span<const std::byte> packed, std::span<std::byte> decoded) {
    std::size_t statedBytes = 0;
    return blosc_cbuffer_validate(packed.data(), packed.size(), &statedBytes) == 0 && statedBytes == decoded.size() &&
           blosc_decompress_ctx(packed.data(), decoded.data(), decoded.size(), 1) == std::ssize(decoded);
}

bool unpackStream(ByteStream& stream, std::span<std::byte> decoded) {
    std::array<std::byte, 1> surplus{};
    if (stream.readUpTo(decoded) != decoded.size() || stream.readUpTo(surplus) != 0) {
        return false;
    }
    stream.finish();
    return true;
}

} // namespace

void ChunkDecoder::decode(const ByteCodecs& codecs, ByteStream& file, std::int64_t storedBytes,
                          std::span<std::byte> decoded) {
    const std::int64_t wanted = std::ssize(decoded);
    const std::int64_t packedBytes = storedBytes - (codecs.outerChecksum ? checksumBytes : 0);
    const bool isPacked = codecs.compression != Compression::None;
    // Data that cannot be compressed grow, but by far less than this.
    if (isPacked ? packedBytes < 1 || packedBytes > wanted + wanted / 4 + 4096 : packedBytes != wanted) {
        throw Error(formatted("it is damaged: it has {} bytes for {} bytes of values", storedBytes, wanted));
    }
    if (isPacked && m_packed.count() < packedBytes) {
        m_packed = {};
        m_packed = Array({packedBytes + packedBytes / 4}, ScalarType::UInt8);
    }
    const std::span<std::byte> packed = isPacked ? std::span(m_packed.bytes(), packedBytes) : decoded;
    file.read(packed);
    if (codecs.outerChecksum) {
        std::array<std::byte, checksumBytes> stated{};
        file.read(stated);
        requireChecksum(packed, stated.data());
    }
    if (codecs.innerChecksum) {
        Array checked({wanted + checksumBytes}, ScalarType::UInt8);
        decompress(codecs.compression, packed, {checked.bytes(), checked.byteCount()});
        std::copy_n(checked.bytes(), wanted, decoded.data());
        requireChecksum(decoded, checked.bytes() + wanted);
    } else if (isPacked) {
        decompress(codecs.compression, packed, decoded);
    }
}

void ChunkDecoder::decompress(Compression compression, std::span<const std::byte> packed,
                              std::span<std::byte> decoded) {
    bool sound = false;
    if (compression == Compression::Blosc) {
        sound = unpackBlosc(packed, decoded);
    } else if (compression == Compression::Zstd) {
        if (!m_zstdContext) {
            m_zstdContext = std::shared_ptr<ZSTD_DCtx>(ZSTD_createDCtx(), ZSTD_freeDCtx);
        }
        if (!m_zstdContext) {
            throw std::bad_alloc();
        }
        sound = ZSTD_decompressDCtx(static_cast<ZSTD_DCtx*>(m_zstdContext.get()), decoded.data(), decoded.size(),
                                    packed.data(), packed.size()) == decoded.size();
    } else {
        const auto open = compression == Compression::Bzip2 ? bzip2Stream : deflateStream;
        sound = unpackStream(*open(std::make_unique<PackedBytes>(packed)), decoded);
    }
    if (!sound) {
        throw Error(formatted("it is damaged: it does not unpack to its {} bytes", decoded.size()));
    }
}

} // namespace raysum::zarr
