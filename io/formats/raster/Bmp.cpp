// BMP, through QImageReader. It fills in what a truncated file lacks, so the length is checked here.

#include "core/Error.h"
#include "io/formats/raster/RasterDecoder.h"
#include "io/support/samples/Samples.h"

#include <QBuffer>
#include <QImage>
#include <QImageReader>
#include <QtEndian>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <mutex>

namespace raysum::raster {
namespace {

std::int64_t wordAt(std::string_view file, std::size_t offset) {
    return offset + 4 <= file.size() ? qFromLittleEndian<quint32>(&file[offset]) : 0;
}

bool recognises(std::string_view start) {
    constexpr std::array headerSizes{12, 40, 52, 56, 64, 108, 124};
    return start.starts_with("BM") && std::ranges::count(headerSizes, wordAt(start, 14)) == 1;
}

void checkHeader(std::string_view start, std::int64_t fileBytes, std::int64_t width, std::int64_t height) {
    const bool isOs2 = wordAt(start, 14) == 12;
    const std::int64_t bits = wordAt(start, isOs2 ? 22 : 26) >> 16;
    const bool isRle = !isOs2 && (wordAt(start, 30) == 1 || wordAt(start, 30) == 2);
    const std::int64_t needed = isRle ? wordAt(start, 34) : (width * bits + 31) / 32 * 4 * height;
    const std::int64_t stored = fileBytes - wordAt(start, 10);
    constexpr std::int64_t mostPixelsPerByte = 128 * 255; // Four bytes of RLE jump by up to 255 rows.
    if (stored < needed || stored * mostPixelsPerByte < width * height) {
        throw Error("it is truncated, or its header is wrong: the file is too small for the image");
    }
    // Qt would print a warning, and go on.
    if (!isOs2 && bits <= 8 && wordAt(start, 46) > std::int64_t{1} << bits) {
        throw Error("it is damaged: its palette has more colours than its pixels can index");
    }
}

/// Pixels beyond `start` are undefined.
QImage readImage(std::string_view start, std::int64_t fileBytes) {
    // Qt's own limit refuses large slices, and the size is compared with the file's below.
    static std::once_flag once;
    std::call_once(once, QImageReader::setAllocationLimit, 0);

    QBuffer buffer;
    buffer.setData(QByteArray::fromRawData(start.data(), static_cast<qsizetype>(start.size())));
    QImageReader reader(&buffer, "BMP");
    checkHeader(start, fileBytes, reader.size().width(), std::abs(reader.size().height()));
    QImage image = reader.read();
    if (image.isNull()) {
        throw Error("it is truncated or damaged, or a kind of BMP that Raysum does not read");
    }
    return image;
}

RasterInfo inspect(std::string_view start, std::int64_t fileBytes) {
    // Qt gives the palette only with an image, for which the first pixels are enough.
    const QImage image = readImage(start.substr(0, wordAt(start, 10) + 2048), fileBytes);
    return {.width = image.width(), .height = image.height(), .color = image.colorCount() == 0 || !image.allGray()};
}

void decode(std::string_view file, Background /*background*/, std::optional<int> color, std::span<std::byte> voxels) {
    QImage image = readImage(file, std::ssize(file));
    const bool indicesAreGray = image.colorCount() == 256 && image.isGrayscale();
    if (!indicesAreGray) {
        image.convertTo(QImage::Format_RGBA8888);
    }
    if (image.isNull()) {
        throw std::bad_alloc();
    }
    const std::size_t width = image.width();
    for (int y = 0; y < image.height(); ++y) {
        const auto* pixels = reinterpret_cast<const std::byte*>(image.constScanLine(y));
        const std::span<std::byte> row = voxels.subspan(y * width, width);
        if (indicesAreGray) {
            std::copy_n(pixels, width, row.begin());
        } else {
            copyColor(pixels, ScalarType::UInt8, {.pixelStep = 4}, color, row);
        }
    }
}

} // namespace

RasterDecoder bmpDecoder() {
    return {recognises, inspect, decode};
}

} // namespace raysum::raster
