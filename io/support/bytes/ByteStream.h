#pragma once

#include "io/support/bytes/Files.h"

#include <memory>
#include <span>

namespace raysum {

/// Bytes that are read from front to back.
class ByteStream {
public:
    ByteStream() = default;
    virtual ~ByteStream() = default;
    ByteStream(const ByteStream&) = delete;
    ByteStream& operator=(const ByteStream&) = delete;

    /// Returns how many bytes it has read, which is fewer than asked for only at the end. Throws Error on damage.
    virtual std::size_t readUpTo(std::span<std::byte> bytes) = 0;

    virtual void skip(std::int64_t count);

    /// Has checksums verified, which follow the last byte.
    virtual void finish() {}

    /// Throws Error if the stream ends early.
    void read(std::span<std::byte> bytes);
};

std::unique_ptr<ByteStream> fileStream(const Path& path);

/// The first bytes of a file, unpacked if it is a gzip file. Formats are recognised by these.
struct FilePrefix {
    Path path;
    std::string bytes;
    bool gzipped = false;
};

FilePrefix readFilePrefix(const Path& path, std::size_t byteCount);

bool isGzipFile(const Path& path);

} // namespace raysum
