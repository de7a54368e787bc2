#pragma once

#include "io/support/bytes/Files.h"

#include <tiffio.h>

#include <memory>

namespace raysum::tiff {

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

    /// Throws Error unless a call to libtiff has succeeded, and the file has shown no damage so far.
    void require(bool succeeded) const;

    template <typename T>
    [[nodiscard]] T tagOr(std::uint32_t tag, T fallback) const {
        T value{};
        return TIFFGetField(handle(), tag, &value) == 1 ? value : fallback;
    }

    /// What libtiff's callbacks work on.
    struct Source {
        std::unique_ptr<std::istream> stream;
        std::uint64_t size = 0;
        std::string complaint;
        bool endedEarly = false;
    };

private:
    void requireDirectory(bool succeeded);

    Source m_source;
    std::unique_ptr<TIFF, void (*)(TIFF*)> m_handle{nullptr, TIFFClose};
};

} // namespace raysum::tiff
