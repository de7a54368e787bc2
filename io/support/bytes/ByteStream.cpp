#include "io/support/bytes/ByteStream.h"

#include "core/Error.h"
#include "io/support/bytes/Decompression.h"

#include <algorithm>
#include <vector>

namespace raysum {
namespace {

class FileStream final : public ByteStream {
public:
    explicit FileStream(const Path& path) : m_file(openForReading(path)) {}

    std::size_t readUpTo(std::span<std::byte> bytes) override {
        m_file->read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
        if (m_file->bad()) {
            throw Error("the disk reported an error while it was read");
        }
        return static_cast<std::size_t>(m_file->gcount());
    }

    void skip(std::int64_t count) override { m_file->seekg(count, std::ios::cur); }

private:
    std::unique_ptr<std::istream> m_file;
};

std::string firstBytes(ByteStream& stream, std::size_t count) {
    // Not cleared, since a short file needs few of its pages.
    const auto bytes = std::make_unique_for_overwrite<char[]>(count);
    return {bytes.get(), stream.readUpTo(std::as_writable_bytes(std::span(bytes.get(), count)))};
}

} // namespace

void ByteStream::skip(std::int64_t count) {
    std::vector<std::byte> discarded(std::min<std::int64_t>(count, 1 << 18));
    for (; count > 0; count -= std::ssize(discarded)) {
        read(std::span(discarded).first(std::min<std::int64_t>(count, std::ssize(discarded))));
    }
}

void ByteStream::read(std::span<std::byte> bytes) {
    if (readUpTo(bytes) != bytes.size()) {
        throw Error("it is truncated: the data end before the last voxel");
    }
}

std::unique_ptr<ByteStream> fileStream(const Path& path) {
    return std::make_unique<FileStream>(path);
}

FilePrefix readFilePrefix(const Path& path, std::size_t byteCount) {
    const bool gzipped = isGzipFile(path);
    const auto stream = gzipped ? deflateStream(fileStream(path)) : fileStream(path);
    return {path, firstBytes(*stream, byteCount), gzipped};
}

bool isGzipFile(const Path& path) {
    return firstBytes(*fileStream(path), 3) == "\x1f\x8b\x08";
}

} // namespace raysum
