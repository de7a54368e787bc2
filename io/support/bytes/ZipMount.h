#pragma once

#include "io/support/bytes/ZipUnpacker.h"

namespace raysum {

/// While it lives, the functions of Files.h serve a zip's entries as the files below root(). Streams must end first.
class ZipMount {
public:
    /// Throws Error with the cause.
    explicit ZipMount(const Path& file);
    ~ZipMount();
    ZipMount(const ZipMount&) = delete;
    ZipMount& operator=(const ZipMount&) = delete;

    /// It lies below the zip's own path, where the system can have no file, and differs for each mount.
    [[nodiscard]] const Path& root() const { return m_root; }

    [[nodiscard]] ZipUnpacker& unpacker() { return m_unpacker; }

private:
    ZipUnpacker m_unpacker;
    Path m_root;
};

/// A path below the root of a ZipMount.
class PathInZip {
public:
    /// None for any other path.
    static std::optional<PathInZip> find(const Path& path);

    /// Null unless it is a file.
    [[nodiscard]] const ZipEntry* entry() const;

    [[nodiscard]] bool isFolder() const;

    /// Null unless it is a file.
    [[nodiscard]] std::unique_ptr<std::istream> open() const;

    /// The names of a folder's own files and subfolders.
    [[nodiscard]] std::vector<std::string_view> children() const;

private:
    PathInZip(ZipUnpacker& unpacker, std::string name) : m_unpacker(&unpacker), m_name(std::move(name)) {}

    [[nodiscard]] std::string folderPrefix() const;

    ZipUnpacker* m_unpacker;
    std::string m_name;
};

} // namespace raysum
