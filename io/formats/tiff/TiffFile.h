#pragma once

#include "io/support/bytes/Files.h"

#include <tiffio.h>

#include <memory>
#include <span>

namespace raysum::tiff {

inline constexpr int lsmInfoTag = 34412;

/// A file opened with libtiff, for one thread. What libtiff would print becomes the cause of an Error.
class TiffFile {
public:
    /// At the first directory, or at the one that lies at the offset `directory`.
    explicit TiffFile(const Path& path, std::optional<std::uint64_t> directory = {});
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;

    [[nodiscard]] TIFF* handle() const { return m_handle.get(); }
    [[nodiscard]] std::uint64_t size() const { return m_source.size; }

    /// Returns false after the last directory.
    bool nextDirectory();

    /// Bytes as they are stored. Throws Error if the file ends before they do.
    void readAt(std::uint64_t offset, std::span<std::byte> bytes) const;

    /// Throws Error unless a call to libtiff has succeeded, and the file has shown no damage so far.
    void require(bool succeeded) const;

    template <typename T>
    [[nodiscard]] T tagOr(std::uint32_t tag, T fallback) const {
        T value{};
        return TIFFGetField(handle(), tag, &value) == 1 ? value : fallback;
    }

    /// Bytes that libtiff gets to see in place of the stored ones.
    struct Patch {
        std::int64_t offset = 0;
        std::string bytes;
    };

    /// What libtiff's callbacks work on.
    struct Source {
        std::unique_ptr<std::istream> stream;
        std::uint64_t size = 0;
        std::string complaint;
        bool endedEarly = false;
        Patch patch;
    };

private:
    bool open(std::optional<std::uint64_t> directory);
    void requireDirectory(bool succeeded);

    Source m_source;
    std::unique_ptr<TIFF, void (*)(TIFF*)> m_handle{nullptr, TIFFClose};
};

} // namespace raysum::tiff
