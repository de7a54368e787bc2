#pragma once

#include "io/formats/zarr/ChunkDecoder.h"

#include <map>
#include <mutex>

namespace raysum::zarr {

/// Finds and decodes an array's chunks, in files of their own or in shards. Any number of threads may call it.
class ChunkFiles {
public:
    struct Location {
        std::string key; ///< The file's path in the array's folder.
        std::int64_t offset = 0;
        std::int64_t byteCount = 0;
    };

    explicit ChunkFiles(ArrayLayout layout) : m_layout(std::move(layout)) {}

    [[nodiscard]] const ArrayLayout& layout() const { return m_layout; }

    /// `position` counts chunks along each dimension. None for a chunk that is not stored. Throws Error.
    std::optional<Location> find(const Shape& position);

    /// Fills `voxels` with a whole chunk, as the layout's voxelType(). Throws Error, which names the file.
    void read(const Location& location, ChunkDecoder& decoder, std::byte* voxels) const;

private:
    struct Shard {
        std::mutex mutex;
        bool isRead = false;
        std::int64_t byteCount = 0;
        std::vector<std::uint64_t> index; ///< The offset and the length of each chunk. Empty for an absent shard.
    };

    [[nodiscard]] std::string keyOf(const Shape& position) const;
    [[nodiscard]] std::optional<Location> findInShard(const Sharding& sharding, const Shape& position);
    [[nodiscard]] std::shared_ptr<Shard> cachedShard(const Sharding& sharding, const std::string& key);
    void readIndex(const Sharding& sharding, const std::string& key, Shard& shard) const;

    ArrayLayout m_layout;
    std::mutex m_mutex;
    std::map<std::string, std::shared_ptr<Shard>> m_shards;
};

} // namespace raysum::zarr
