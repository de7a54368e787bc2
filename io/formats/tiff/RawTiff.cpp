#include "io/formats/tiff/RawTiff.h"

#include "core/Error.h"
#include "io/support/TextHeader.h"

#include <tiffio.h>

#include <algorithm>

namespace raysum::tiff {

RawTiff::RawTiff(const Path& path) : m_stream(openForReading(path)), m_size(fileSize(path)) {
    m_bigEndian = bytes(0, 2) == "MM";
    m_wordBytes = number<std::uint16_t>(2) == TIFF_VERSION_BIG ? 8 : 4;
    m_firstDirectory = word(bytes(m_wordBytes, m_wordBytes).data());
}

RawTiff::Directory RawTiff::directory(std::uint64_t offset) {
    const bool big = m_wordBytes == 8;
    const std::uint64_t count =
        big ? std::min<std::uint64_t>(number<std::uint64_t>(offset), UINT16_MAX) : number<std::uint16_t>(offset);
    const std::uint64_t start = offset + (big ? 8 : 2);
    const std::uint64_t entryBytes = 4 + 2 * m_wordBytes;
    const std::string stored = bytes(start, count * entryBytes + m_wordBytes);

    Directory found{.next = word(&stored[count * entryBytes])};
    for (std::uint64_t at = 0; at < count * entryBytes; at += entryBytes) {
        const std::uint64_t field = at + 4 + m_wordBytes;
        Entry entry{.type = decoded<std::uint16_t>(&stored[at + 2]),
                    .count = std::min(word(&stored[at + 4]), m_size),
                    .fieldOffset = start + field};
        const int width = entry.type <= TIFF_IFD8 ? TIFFDataWidth(static_cast<TIFFDataType>(entry.type)) : 0;
        entry.valueOffset = entry.count * width <= m_wordBytes ? entry.fieldOffset : word(&stored[field]);
        found.entries.emplace(decoded<std::uint16_t>(&stored[at]), entry);
    }
    return found;
}

std::string RawTiff::bytes(std::uint64_t offset, std::uint64_t count) {
    const bool fits = offset <= m_size && count <= m_size - offset;
    std::string stored(fits ? count : 0, '\0');
    if (!fits || !m_stream->seekg(static_cast<std::streamoff>(offset)).read(stored.data(), std::ssize(stored))) {
        throw Error("it is truncated, or its header is wrong: a tag or a page reaches past the end of the file");
    }
    return stored;
}

std::vector<std::uint64_t> RawTiff::integers(const Entry& entry) {
    const std::size_t width = entry.type == TIFF_SHORT ? 2 : 4;
    const std::string stored = bytes(entry.valueOffset, entry.count * width);
    std::vector<std::uint64_t> values;
    for (std::size_t at = 0; at < stored.size(); at += width) {
        values.push_back(width == 2 ? decoded<std::uint16_t>(&stored[at]) : decoded<std::uint32_t>(&stored[at]));
    }
    return values;
}

QString RawTiff::text(const Entry& entry) {
    const std::uint64_t start = std::min(entry.valueOffset, m_size);
    return decodeText(bytes(start, std::min({entry.count, m_size - start, std::uint64_t{1} << 20U}))).remove(QChar(0));
}

std::uint64_t RawTiff::word(const char* stored) const {
    return m_wordBytes == 8 ? decoded<std::uint64_t>(stored) : decoded<std::uint32_t>(stored);
}

} // namespace raysum::tiff
