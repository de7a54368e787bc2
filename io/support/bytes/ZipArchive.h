#pragma once

#include "io/support/bytes/Files.h"

#include <map>
#include <mutex>
#include <span>

struct zip;

namespace raysum {

struct ZipEntry {
    std::uint64_t index = 0;
    std::int64_t size = 0;
    std::int64_t packedSize = 0;
    std::uint32_t crc = 0;
    bool deflated = false;
};

/// The directory of a zip file and the packed bytes of its entries, through libzip. Any thread may use it.
class ZipArchive {
public:
    using Entries = std::map<std::string, ZipEntry, std::less<>>;

    /// Throws Error if the directory is damaged or past a limit, or lists an entry that cannot be unpacked.
    explicit ZipArchive(const Path& file);

    /// The files, by names such as "scan/1.dcm" in UTF-8. What macOS adds is left out.
    [[nodiscard]] const Entries& entries() const { return m_entries; }

    /// How many entries are hidden by a later one of the same name.
    [[nodiscard]] std::int64_t replacedCount() const { return m_replacedCount; }

    /// False if the bytes are not there.
    [[nodiscard]] bool readPacked(const ZipEntry& entry, std::int64_t offset, std::span<std::byte> bytes) const;

private:
    std::unique_ptr<zip, void (*)(zip*)> m_handle;
    mutable std::mutex m_handleMutex;
    Entries m_entries;
    std::int64_t m_replacedCount = 0;
};

} // namespace raysum
