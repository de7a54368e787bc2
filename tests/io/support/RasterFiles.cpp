#include "tests/io/support/RasterFiles.h"

#include "tests/io/support/TempFiles.h"

#include <turbojpeg.h>
#include <zlib.h>

namespace raysum::test {
namespace {

QByteArray chunk(const char* name, const QByteArray& content) {
    const QByteArray body = name + content;
    const auto checksum = crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size());
    return bytesOf<quint32>({static_cast<quint32>(content.size())}, true) + body +
           bytesOf<quint32>({static_cast<quint32>(checksum)}, true);
}

QByteArray jpegFile(const std::function<int(tjhandle, unsigned char**, std::size_t*)>& compress) {
    const std::unique_ptr<void, void (*)(tjhandle)> encoder(tj3Init(TJINIT_COMPRESS), tj3Destroy);
    unsigned char* bytes = nullptr;
    std::size_t size = 0;
    const int status = compress(encoder.get(), &bytes, &size);
    const std::unique_ptr<void, void (*)(void*)> owner(bytes, tj3Free);
    if (status != 0) {
        throw std::runtime_error(tj3GetErrorStr(encoder.get()));
    }
    return {reinterpret_cast<const char*>(bytes), static_cast<qsizetype>(size)};
}

} // namespace

QByteArray pngFile(int width, const QByteArrayList& rows, int bits, PngColor color, const QByteArray& palette,
                   const QByteArray& transparency) {
    const QByteArray header = bytesOf<qint32>({width, static_cast<qint32>(rows.size())}, true) +
                              static_cast<char>(bits) + static_cast<char>(color) + QByteArray(3, '\0');
    const QByteArray unfiltered = '\0' + rows.join('\0');
    return "\x89PNG\r\n\x1a\n" + chunk("IHDR", header) + (palette.isEmpty() ? QByteArray() : chunk("PLTE", palette)) +
           (transparency.isEmpty() ? QByteArray() : chunk("tRNS", transparency)) +
           chunk("IDAT", qCompress(unfiltered).sliced(4)) + chunk("IEND", {});
}

QByteArray bmpFile(int width, int height, const QByteArrayList& rows, int bits, const QByteArray& palette,
                   bool runLengths) {
    QByteArray pixels;
    for (const QByteArray& row : rows) {
        pixels += runLengths ? row : row.leftJustified((row.size() + 3) / 4 * 4, '\0');
    }
    const auto start = static_cast<int>(54 + palette.size());
    const auto size = static_cast<int>(pixels.size());
    return "BM" +
           bytesOf<qint32>({start + size, 0, start, 40, width, height, bits << 16 | 1, runLengths ? 1 : 0, size, 2835,
                            2835, static_cast<int>(palette.size() / 4), 0}) +
           palette + pixels;
}

QByteArray flatJpegFile(const QByteArray& pixel) {
    const QByteArray pixels = pixel.repeated(256);
    return jpegFile([&](tjhandle encoder, unsigned char** bytes, std::size_t* size) {
        tj3Set(encoder, TJPARAM_QUALITY, 100);
        tj3Set(encoder, TJPARAM_SUBSAMP, pixel.size() == 1 ? TJSAMP_GRAY : TJSAMP_420);
        return tj3Compress8(encoder, reinterpret_cast<const unsigned char*>(pixels.data()), 16, 0, 16,
                            pixel.size() == 1 ? TJPF_GRAY : TJPF_RGB, bytes, size);
    });
}

QByteArray losslessJpegFile(const std::vector<std::uint16_t>& values) {
    return jpegFile([&](tjhandle encoder, unsigned char** bytes, std::size_t* size) {
        tj3Set(encoder, TJPARAM_LOSSLESS, 1);
        return tj3Compress16(encoder, values.data(), static_cast<int>(values.size()), 0, 1, TJPF_GRAY, bytes, size);
    });
}

} // namespace raysum::test
