#pragma once

#include "io/support/bytes/ZipArchive.h"

#include <set>

namespace raysum {

/// Unpacks any part of a zip's entries, and knows which of them have passed their checksum. Any thread may use it.
class ZipUnpacker {
public:
    explicit ZipUnpacker(const Path& file);

    [[nodiscard]] const ZipArchive& archive() const { return m_archive; }

    /// A stream that can seek, and unpacks little more than is read. Damage makes it bad. It must not outlive this.
    std::unique_ptr<std::istream> open(const ZipArchive::Entries::value_type& entry);

    enum class Check : std::uint8_t { FailedEntries, OpenedEntries };

    /// Throws Error if an entry has been found damaged since the last call. A checksum covers a whole entry, so
    /// OpenedEntries first reads to the end of those that have been read in part.
    void verify(Check check);

private:
    struct Cursor;
    class Buffer;

    ZipArchive m_archive;
    std::int64_t m_checkpointStep;

    std::mutex m_mutex; ///< For what follows.
    std::set<const ZipArchive::Entries::value_type*> m_unverified;
    std::set<std::uint64_t> m_verified;
    std::optional<std::string> m_damagedName;
    /// By entry and position. Without them each frame of a deflated stack would be inflated from the stack's start.
    std::map<std::pair<std::uint64_t, std::int64_t>, std::shared_ptr<const Cursor>> m_checkpoints;
};

} // namespace raysum
