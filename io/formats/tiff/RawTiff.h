#pragma once

#include "io/support/bytes/Files.h"

#include <QtEndian>

#include <map>

namespace raysum::tiff {

/// The directories of a file as they are stored. Vendors' tags break the rules by which libtiff reads a value: they
/// are longer than their count says, or hold offsets.
class RawTiff {
public:
    explicit RawTiff(const Path& path);

    struct Entry {
        int type = 0;
        std::uint64_t count = 0;
        std::uint64_t fieldOffset = 0; ///< Of the word that holds the values, or else their offset.
        std::uint64_t valueOffset = 0;
    };

    struct Directory {
        std::map<int, Entry> entries; ///< By their tags.
        std::uint64_t next = 0;
    };

    [[nodiscard]] std::uint64_t size() const { return m_size; }
    [[nodiscard]] std::uint64_t firstDirectory() const { return m_firstDirectory; }

    /// The first megabyte of an entry's text, as far as the file holds it.
    QString text(const Entry& entry);

    // These throw Error for what lies past the end of the file.

    Directory directory(std::uint64_t offset);
    std::string bytes(std::uint64_t offset, std::uint64_t count);

    /// The values of an entry of 16 or 32 bits.
    std::vector<std::uint64_t> integers(const Entry& entry);

    template <typename T>
    T number(std::uint64_t offset) {
        return decoded<T>(bytes(offset, sizeof(T)).data());
    }

private:
    template <typename T>
    [[nodiscard]] T decoded(const char* stored) const {
        return m_bigEndian ? qFromBigEndian<T>(stored) : qFromLittleEndian<T>(stored);
    }

    [[nodiscard]] std::uint64_t word(const char* stored) const;

    std::unique_ptr<std::istream> m_stream;
    std::uint64_t m_size;
    bool m_bigEndian = false;
    std::uint64_t m_wordBytes = 4;
    std::uint64_t m_firstDirectory = 0;
};

} // namespace raysum::tiff
