#include "io/support/bytes/ZipArchive.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/support/MessageText.h"
#include "io/support/bytes/Decompression.h"

#include <QtEndian>

#include <zip.h>

#include <algorithm>
#include <array>

namespace raysum {
namespace {

constexpr std::uint64_t mostZipEntries = 500'000;
constexpr std::uint64_t mostZipDirectoryBytes = 128 << 20;
constexpr int mostZipLevels = 32;

void requireModestDirectory(std::uint64_t entryCount, std::uint64_t bytes) {
    if (entryCount > mostZipEntries || bytes > mostZipDirectoryBytes) {
        throw Error(formatted("its directory passes the limit of {} entries or {} for a zip; unpack it first",
                              mostZipEntries, byteSize(mostZipDirectoryBytes)));
    }
}

/// libzip makes room for as many entries as a zip64 end record claims, before it reads any (APPNOTE 4.3.14).
void checkZip64Records(const Path& file) {
    constexpr std::int64_t locatorBytes = 20;
    constexpr std::int64_t longestTail = locatorBytes + 22 + 0xffff;
    const auto stream = openForReading(file);
    std::string tail(std::min(fileSize(file), longestTail), '\0');
    stream->seekg(-std::ssize(tail), std::ios::end).read(tail.data(), std::ssize(tail));
    for (std::size_t at = tail.find("PK\6\7"); at != std::string::npos && at + locatorBytes <= tail.size();
         at = tail.find("PK\6\7", at + 1)) {
        std::array<char, 56> record{};
        stream->clear();
        stream->seekg(qFromLittleEndian<qint64>(&tail[at + 8])).read(record.data(), record.size());
        if (std::string_view(record.data(), 4) == "PK\6\6") {
            requireModestDirectory(qFromLittleEndian<quint64>(&record[32]), qFromLittleEndian<quint64>(&record[40]));
        }
    }
}

zip* openZipHandle(const Path& file) {
    requireOnDisk(file);
    checkZip64Records(file);
    int code = 0;
    zip* handle = zip_open(file.c_str(), ZIP_RDONLY, &code);
    if (handle == nullptr && code == ZIP_ER_MEMORY) {
        throw std::bad_alloc();
    }
    if (handle == nullptr) {
        throw Error(code == ZIP_ER_MULTIDISK ? "it is one part of a split zip; unpack it first"
                                             : "it is a zip that is truncated, or whose directory is damaged");
    }
    return handle;
}

/// Where unzip would put an entry. Empty for a folder, and for the resource forks and view settings of macOS.
QString unpackedName(const char* stated) {
    const QString name = QString::fromUtf8(stated).replace('\\', '/');
    QStringList parts = name.split('/', Qt::SkipEmptyParts);
    parts.removeIf([](const QString& part) { return part == "." || part == ".."; });
    if (parts.size() > mostZipLevels) {
        throw Error(formatted("its folders pass the limit of {} levels for a zip; unpack it first", mostZipLevels));
    }
    const bool isPassedOver = parts.isEmpty() || name.endsWith('/') || parts.contains("__MACOSX") ||
                              parts.last() == ".DS_Store" || parts.last().startsWith("._");
    return isPassedOver ? QString() : parts.join('/');
}

std::string zipMethodName(int method) {
    const std::map<int, std::string> names{
        {ZIP_CM_SHRINK, "Shrink"}, {ZIP_CM_IMPLODE, "Implode"}, {ZIP_CM_DEFLATE64, "Deflate64"},
        {ZIP_CM_BZIP2, "bzip2"},   {ZIP_CM_LZMA, "LZMA"},       {ZIP_CM_ZSTD, "Zstandard"},
        {ZIP_CM_XZ, "xz"},         {ZIP_CM_PPMD, "PPMd"}};
    return names.contains(method) ? names.at(method) : formatted("method {}", method);
}

/// `room` is what the entries before this one leave of the file.
ZipEntry checkedEntry(const zip_stat_t& stat, const QString& name, std::uint64_t room) {
    const bool deflated = stat.comp_method == ZIP_CM_DEFLATE;
    if (stat.encryption_method != ZIP_EM_NONE) {
        throw Error(formatted("its entry {} is encrypted; unpack the zip with its password first", quoted(name)));
    }
    if (!deflated && stat.comp_method != ZIP_CM_STORE) {
        throw Error(
            formatted("its entry {} is compressed with {}, which Raysum does not read in a zip; unpack it first",
                      quoted(name), zipMethodName(stat.comp_method)));
    }
    if (stat.comp_size > room) {
        throw Error("it is damaged: its entries overlap, or claim more bytes than the zip has");
    }
    if (deflated ? stat.size > stat.comp_size * bestDeflateRatio : stat.size != stat.comp_size) {
        throw Error(formatted("it is damaged: its entry {} claims {}, which {} cannot unpack to", quoted(name),
                              byteSize(static_cast<double>(stat.size)), byteSize(static_cast<double>(stat.comp_size))));
    }
    return {stat.index, static_cast<std::int64_t>(stat.size), static_cast<std::int64_t>(stat.comp_size), stat.crc,
            deflated};
}

} // namespace

ZipArchive::ZipArchive(const Path& file) : m_handle(openZipHandle(file), zip_discard) {
    const auto count = static_cast<std::uint64_t>(zip_get_num_entries(m_handle.get(), 0));
    requireModestDirectory(count, 0);
    std::int64_t room = fileSize(file);
    for (std::uint64_t index = 0; index < count; ++index) {
        zip_stat_t stat;
        if (zip_stat_index(m_handle.get(), index, ZIP_FL_ENC_GUESS, &stat) != 0) {
            throw Error("it is a zip whose directory is damaged");
        }
        if (const QString name = unpackedName(stat.name); !name.isEmpty()) {
            const ZipEntry entry = checkedEntry(stat, name, room);
            room -= entry.packedSize;
            m_replacedCount += m_entries.insert_or_assign(name.toStdString(), entry).second ? 0 : 1;
        }
    }
}

bool ZipArchive::readPacked(const ZipEntry& entry, std::int64_t offset, std::span<std::byte> bytes) const {
    // A handle serves one thread at a time. So it only copies, and the callers inflate side by side.
    const std::scoped_lock lock(m_handleMutex);
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
        zip_fopen_index(m_handle.get(), entry.index, ZIP_FL_COMPRESSED), zip_fclose);
    return file && zip_fseek(file.get(), offset, SEEK_SET) == 0 &&
           zip_fread(file.get(), bytes.data(), bytes.size()) == std::ssize(bytes);
}

} // namespace raysum
