#pragma once

#include "io/formats/zarr/ArrayLayout.h"
#include "io/support/bytes/ByteStream.h"

namespace raysum::zarr {

inline constexpr std::int64_t checksumBytes = 4;

/// Undoes compression and checks checksums. It keeps its buffers and contexts from chunk to chunk, for one thread.
class ChunkDecoder {
public:
    /// Reads `storedBytes` of `file`. Throws Error unless they are sound, and fill `decoded` exactly.
    void decode(const ByteCodecs& codecs, ByteStream& file, std::int64_t storedBytes, std::span<std::byte> decoded);

private:
    void decompress(Compression compression, std::span<const std::byte> packed, std::span<std::byte> decoded);

    Array m_packed;
    std::shared_ptr<void> m_zstdContext;
};

} // namespace raysum::zarr
