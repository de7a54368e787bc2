#include "io/formats/tiff/SliceWriter.h"

#include "core/Error.h"
#include "io/formats/tiff/Writer.h"

#include <QBuffer>
#include <QRegularExpression>

namespace raysum {
namespace {

/// All that comes before a slice's values, which is the same for each.
QByteArray sliceHeader(Shape shape, ScalarType type, ImageMetadata metadata) {
    if (shape.size() == 3) {
        shape.front() = 1;
    }
    metadata.keepsType = true;
    QBuffer header;
    header.open(QIODevice::WriteOnly);
    writeTiff(header, {shape, type, [](const ChunkedImage::Take&) {}}, metadata);
    return header.data();
}

} // namespace

QStringList writtenSlicesIn(const std::string& path) {
    return QDir(outputFolderOf(path)).entryList(QDir::Files).filter(QRegularExpression(R"(\Aslice-\d{4,}\.tif\z)"));
}

void writeTiffSlices(const StagedFolder& folder, const ChunkedImage& values, const ImageMetadata& metadata) {
    if (!metadata.frames.isEmpty() || values.shape.size() < 2 || values.shape.size() > 3 ||
        elementCount(values.shape) == 0) {
        throw Error("a folder of slices holds one image or one volume, without channels or time points; use .tif");
    }
    const Size3 size = sizeOf(values.shape);
    const QByteArray header = sliceHeader(values.shape, values.type, metadata);
    const std::int64_t sliceBytes = size.x * size.y * static_cast<std::int64_t>(bytesPerValue(values.type));
    const auto digits = static_cast<int>(std::max<qsizetype>(4, QString::number(size.z - 1).size()));
    std::int64_t done = 0;
    values.produce([&](const Array& piece) {
        for (QByteArrayView rest(piece.bytes(), static_cast<qsizetype>(piece.byteCount())); !rest.isEmpty();) {
            const QString name = QString("slice-%1.tif").arg(done / sliceBytes, digits, 10, QChar('0'));
            if (done % sliceBytes == 0) {
                folder.append(name, header);
            }
            const auto count = std::min<std::int64_t>(rest.size(), sliceBytes - done % sliceBytes);
            folder.append(name, rest.first(count));
            rest.slice(count);
            done += count;
        }
    });
}

} // namespace raysum
