// BMP, through Qt. Qt fills in what a short file lacks, and has the palette only once it has decoded the pixels, so
// the header is looked at here too.

#include "core/Error.h"
#include "io/formats/raster/RasterDecoder.h"
#include "io/support/samples/ContiguousReader.h"

#include <QImage>
#include <QImageReader>
#include <QtEndian>

#include <algorithm>
#include <array>
#include <mutex>

namespace raysum::raster {
namespace {

constexpr std::size_t fileHeaderBytes = 14;
constexpr std::int64_t oldHeaderBytes = 12;

template <typename T>
std::int64_t field(std::string_view file, std::size_t offset) {
    if (offset + sizeof(T) > file.size()) {
        throw Error("it is truncated: the file ends within its header");
    }
    return qFromLittleEndian<T>(&file[offset]);
}

bool recognises(std::string_view start) {
    constexpr std::array headerSizes{12, 40, 52, 56, 64, 108, 124};
    return start.starts_with("BM") && start.size() >= fileHeaderBytes + 4 &&
           std::ranges::count(headerSizes, field<quint32>(start, fileHeaderBytes)) == 1;
}

bool paletteHasColor(std::string_view file, std::int64_t bits) {
    const std::int64_t headerBytes = field<quint32>(file, fileHeaderBytes);
    const bool old = headerBytes == oldHeaderBytes;
    const std::int64_t used = old ? 0 : field<quint32>(file, 46);
    const std::int64_t most = std::int64_t{1} << bits;
    if (used > most) {
        throw Error("it is damaged: its palette has more colours than its pixels can name");
    }
    const std::int64_t entries = used > 0 ? used : most;
    for (std::int64_t index = 0; index < entries; ++index) {
        const std::size_t at = fileHeaderBytes + headerBytes + index * (old ? 3 : 4);
        if (field<quint8>(file, at + 2) != field<quint8>(file, at) || file[at + 1] != file[at]) {
            return true;
        }
    }
    return false;
}

RasterInfo inspect(std::string_view file, std::int64_t fileBytes) {
    const bool old = field<quint32>(file, fileHeaderBytes) == oldHeaderBytes;
    const std::int64_t width = old ? field<quint16>(file, 18) : field<qint32>(file, 18);
    const std::int64_t height = old ? field<quint16>(file, 20) : std::abs(field<qint32>(file, 22));
    const std::int64_t bits = field<quint16>(file, old ? 24 : 28);
    const std::int64_t compression = old ? 0 : field<quint32>(file, 30);
    const bool runLengths = compression == 1 || compression == 2;

    const std::int64_t plainBytes = sizeProduct((sizeProduct(width, bits) + 31) / 32 * 4, height);
    const std::int64_t stored = fileBytes - field<quint32>(file, 10);
    constexpr std::int64_t mostPixelsPerByte = 128 * 255; // Four bytes jump by up to 255 rows.
    if (stored < (runLengths ? field<quint32>(file, 34) : plainBytes) || stored * mostPixelsPerByte < width * height) {
        throw Error("it is truncated, or its header is wrong: the file is too small for the picture");
    }
    return {.width = width, .height = height, .color = bits > 8 || paletteHasColor(file, bits)};
}

std::array<std::byte, 256> luminanceOf(const QList<QRgb>& palette) {
    std::array<std::array<std::uint8_t, 3>, 256> colors{};
    std::ranges::transform(palette.first(std::min<qsizetype>(palette.size(), 256)), colors.begin(), [](QRgb entry) {
        return std::array{static_cast<std::uint8_t>(qRed(entry)), static_cast<std::uint8_t>(qGreen(entry)),
                          static_cast<std::uint8_t>(qBlue(entry))};
    });
    std::array<std::byte, 256> grays{};
    copyLuminance(std::as_bytes(std::span(colors)).data(), ScalarType::UInt8, {.pixelStep = 3}, grays);
    return grays;
}

void decode(std::string_view file, std::span<std::byte> voxels) {
    // Qt's own limit refuses large slices, and inspect() has compared the size with the file's.
    static std::once_flag once;
    std::call_once(once, QImageReader::setAllocationLimit, 0);

    const RasterInfo picture = inspect(file, std::ssize(file));
    QImage image = QImage::fromData(QByteArrayView(file), "BMP");
    const bool indexed = image.colorCount() > 0;
    image.convertTo(indexed ? QImage::Format_Indexed8 : QImage::Format_RGBA8888);
    if (image.width() != picture.width || image.height() != picture.height) {
        throw Error("it is damaged, or a kind of BMP that Raysum does not read");
    }
    const std::array<std::byte, 256> grays = luminanceOf(image.colorTable());
    for (int y = 0; y < image.height(); ++y) {
        const std::span<std::byte> row = voxels.subspan(y * picture.width, picture.width);
        const uchar* pixels = image.constScanLine(y);
        if (indexed) {
            std::ranges::transform(std::span(pixels, row.size()), row.begin(),
                                   [&](uchar index) { return grays[index]; });
        } else {
            copyLuminance(reinterpret_cast<const std::byte*>(pixels), ScalarType::UInt8, {.pixelStep = 4}, row);
        }
    }
}

} // namespace

RasterDecoder bmpDecoder() {
    return {recognises, inspect, decode};
}

} // namespace raysum::raster
