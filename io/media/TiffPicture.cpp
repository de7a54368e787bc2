#include "io/media/TiffPicture.h"

#include <QBuffer>

#include <tiffio.h>

#include <cstdint>
#include <memory>

namespace raysum {
namespace {

tmsize_t readFromBuffer(thandle_t buffer, void* bytes, tmsize_t count) {
    return static_cast<QBuffer*>(buffer)->read(static_cast<char*>(bytes), count);
}

tmsize_t writeToBuffer(thandle_t buffer, void* bytes, tmsize_t count) {
    return static_cast<QBuffer*>(buffer)->write(static_cast<const char*>(bytes), count);
}

toff_t sizeOfBuffer(thandle_t buffer) {
    return static_cast<QBuffer*>(buffer)->size();
}

toff_t seekInBuffer(thandle_t handle, toff_t offset, int whence) {
    QBuffer& buffer = *static_cast<QBuffer*>(handle);
    const qint64 start = whence == SEEK_END ? buffer.size() : (whence == SEEK_CUR ? buffer.pos() : 0);
    buffer.seek(start + static_cast<qint64>(offset));
    return buffer.pos();
}

} // namespace

QByteArray encodeTiffPicture(const QImage& image) {
    QString description;
    for (const QString& key : image.textKeys()) {
        description += key + '=' + image.text(key) + '\n';
    }
    const bool hasAlpha = image.hasAlphaChannel();
    QImage rgb = image.convertToFormat(hasAlpha ? QImage::Format_RGBA8888 : QImage::Format_RGB888);
    QBuffer buffer;
    buffer.open(QIODevice::ReadWrite);
    const std::unique_ptr<TIFF, void (*)(TIFF*)> tiff(TIFFClientOpen(
                                                          "picture", "w", &buffer, readFromBuffer, writeToBuffer,
                                                          seekInBuffer, [](thandle_t) { return 0; }, sizeOfBuffer,
                                                          nullptr, nullptr),
                                                      TIFFClose);
    const auto set = [&](ttag_t tag, auto value) { return TIFFSetField(tiff.get(), tag, value) == 1; };
    bool isWhole = tiff && !rgb.isNull() && set(TIFFTAG_IMAGEWIDTH, rgb.width()) &&
                   set(TIFFTAG_IMAGELENGTH, rgb.height()) && set(TIFFTAG_BITSPERSAMPLE, 8) &&
                   set(TIFFTAG_SAMPLESPERPIXEL, hasAlpha ? 4 : 3) && set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB) &&
                   set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) && set(TIFFTAG_COMPRESSION, COMPRESSION_LZW) &&
                   set(TIFFTAG_ROWSPERSTRIP, 64) && set(TIFFTAG_RESOLUTIONUNIT, RESUNIT_CENTIMETER) &&
                   set(TIFFTAG_XRESOLUTION, image.dotsPerMeterX() / 100.0) &&
                   set(TIFFTAG_YRESOLUTION, image.dotsPerMeterY() / 100.0) &&
                   set(TIFFTAG_IMAGEDESCRIPTION, description.toUtf8().constData());
    if (isWhole && hasAlpha) {
        const std::uint16_t kind = EXTRASAMPLE_UNASSALPHA;
        isWhole = TIFFSetField(tiff.get(), TIFFTAG_EXTRASAMPLES, 1, &kind) == 1;
    }
    for (int row = 0; isWhole && row < rgb.height(); ++row) {
        isWhole = TIFFWriteScanline(tiff.get(), rgb.scanLine(row), row) == 1;
    }
    if (!isWhole || TIFFFlush(tiff.get()) != 1) {
        throw std::bad_alloc(); // Nothing else can fail in memory.
    }
    return buffer.data();
}

} // namespace raysum
