#include "tests/io/support/ZipFiles.h"

#include <zlib.h>

namespace raysum::test {
namespace {

QByteArray field(quint64 value, int bytes) {
    return bytesOf<quint64>({value}).first(bytes);
}

/// qCompress() puts a length and zlib's header before the deflated bytes, and a checksum after them.
QByteArray deflated(const QByteArray& bytes) {
    return bytes.isEmpty() ? QByteArray::fromHex("0300") : qCompress(bytes).sliced(6).chopped(4);
}

QByteArray endRecords(quint64 count, qsizetype directoryAt, qsizetype directoryBytes, bool zip64) {
    if (!zip64) {
        return "PK\5\6" + field(0, 4) + field(count, 2).repeated(2) + field(directoryBytes, 4) + field(directoryAt, 4) +
               field(0, 2);
    }
    return "PK\6\6" + field(44, 8) + field(45, 2).repeated(2) + field(0, 8) + field(count, 8).repeated(2) +
           field(directoryBytes, 8) + field(directoryAt, 8) + "PK\6\7" + field(0, 4) +
           field(directoryAt + directoryBytes, 8) + field(1, 4) + "PK\5\6" + field(0, 4) + QByteArray(12, '\xff') +
           field(0, 2);
}

} // namespace

QByteArray zipFile(const Files& files, const ZipOptions& options) {
    QByteArray entries;
    QByteArray directory;
    for (const NamedFile& file : files) {
        const QByteArray name = options.latin1Names ? file.name.toLatin1() : file.name.toUtf8();
        const QByteArray packed = options.method == 8 ? deflated(file.bytes) : file.bytes;
        const quint64 size = options.entrySize.value_or(file.bytes.size());
        const QByteArray extra =
            options.zip64 ? field(1, 2) + field(16, 2) + field(size, 8) + field(packed.size(), 8) : QByteArray();
        const QByteArray shared =
            field(45, 2) + field((options.latin1Names ? 0 : 0x800) + (options.encrypted ? 1 : 0), 2) +
            field(options.method, 2) + field(0x0021'0000, 4) +
            field(crc32_z(0, reinterpret_cast<const Bytef*>(file.bytes.data()), file.bytes.size()), 4) +
            (options.zip64 ? QByteArray(8, '\xff') : field(packed.size(), 4) + field(size, 4)) + field(name.size(), 2) +
            field(extra.size(), 2);
        directory += ("PK\1\2" + field(45, 2) + shared + QByteArray(10, '\0') + field(entries.size(), 4) + name + extra)
                         .repeated(options.listingsPerEntry);
        entries += "PK\3\4" + shared + name + extra + packed;
    }
    const quint64 count = options.entryCount.value_or(files.size() * options.listingsPerEntry);
    return entries + directory + endRecords(count, entries.size(), directory.size(), options.zip64);
}

} // namespace raysum::test
