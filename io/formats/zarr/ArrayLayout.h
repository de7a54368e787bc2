#pragma once

#include "core/image/Array.h"
#include "io/formats/zarr/Store.h"
#include "io/support/samples/Samples.h"

namespace raysum::zarr {

enum class Compression : std::uint8_t { None, Blosc, Zstd, Deflate, Bzip2 };

/// What was done to the bytes of a chunk, or of a shard's index.
struct ByteCodecs {
    std::endian order = std::endian::little;
    bool innerChecksum = false; ///< A CRC-32C that was compressed with them.
    Compression compression = Compression::None;
    bool outerChecksum = false; ///< A CRC-32C after what is stored.
};

/// Several chunks in one file, with an index of where they lie.
struct Sharding {
    Shape chunkCounts;
    Shape indexStrides; ///< In entries of the index.
    ByteCodecs indexCodecs;
    bool indexAtEnd = true;
};

/// How an array is stored. Shapes and strides follow the array's dimensions, however a chunk is transposed.
struct ArrayLayout {
    Path folder;
    Shape shape;
    Shape chunkShape; ///< Of what is decoded at once: in a shard, of its inner chunks.
    Shape chunkStrides;
    SampleType sample; ///< A float may have 2 bytes here.
    double fillValue = 0;
    ByteCodecs codecs;
    std::optional<Sharding> sharding;
    bool keysStartWithC = false;
    char separator = '.';

    [[nodiscard]] bool hasHalfFloats() const { return sample == SampleType{SampleType::Kind::Float, 2}; }
    [[nodiscard]] ScalarType voxelType() const { return hasHalfFloats() ? ScalarType::Float32 : sample.voxelType(); }
    [[nodiscard]] std::int64_t chunkBytes() const { return elementCount(chunkShape) * sample.bytes; }
};

/// Throws Error for damaged metadata, for sizes past the limits, and by name for what cannot be decoded.
ArrayLayout layoutOf(const Path& folder, int version, const QJsonObject& metadata);

} // namespace raysum::zarr
