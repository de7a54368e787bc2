#include "io/ImageWriter.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/formats/Csv.h"
#include "io/formats/Headers.h"
#include "io/formats/tiff/Writer.h"
#include "io/support/AtomicFile.h"
#include "io/support/bytes/GzipWriter.h"

#include <QIODevice>
#include <QStringList>

#include <array>

namespace raysum {
namespace {

struct ValueFormat {
    const char* extension;
    void (*write)(QIODevice& file, const ChunkedImage& values, const ArraySpacingMm& spacingMm);
};

template <auto HeaderOf>
void writePlain(QIODevice& file, const ChunkedImage& values, const ArraySpacingMm& spacingMm) {
    const std::string header = HeaderOf(values.shape, values.type, spacingMm);
    file.write(header.data(), std::ssize(header));
    values.produce([&](const Array& piece) { writeBytes(file, {piece.bytes(), piece.byteCount()}); });
}

void writeGzippedNifti(QIODevice& file, const ChunkedImage& values, const ArraySpacingMm& spacingMm) {
    const std::string header = niftiHeader(values.shape, values.type, spacingMm);
    GzipWriter packed(file);
    packed.write(std::as_bytes(std::span(header)));
    values.produce([&](const Array& piece) { packed.write({piece.bytes(), piece.byteCount()}); });
    packed.finish();
}

constexpr std::array valueFormats{
    ValueFormat{".npy", writePlain<npyHeader>},
    ValueFormat{".tif", writeTiff},
    ValueFormat{".tiff", writeTiff},
    ValueFormat{".nrrd", writePlain<nrrdHeader>},
    ValueFormat{".nii", writePlain<niftiHeader>},
    ValueFormat{".nii.gz", writeGzippedNifti},
    ValueFormat{".mha", writePlain<metaImageHeader>},
    ValueFormat{".csv", writeCsv},
};

} // namespace

std::vector<std::string> valueFileExtensions() {
    std::vector<std::string> extensions;
    extensions.reserve(valueFormats.size());
    for (const ValueFormat& format : valueFormats) {
        extensions.emplace_back(format.extension);
    }
    return extensions;
}

void writeImage(const std::string& path, const Array& values, const ArraySpacingMm& spacingMm) {
    writeImage(path, ChunkedImage::of(values), spacingMm);
}

void writeImage(const std::string& path, const ChunkedImage& values, const ArraySpacingMm& spacingMm) {
    ArraySpacingMm eachSpacingMm = spacingMm;
    eachSpacingMm.resize(values.shape.size());
    QStringList offered;
    for (const ValueFormat& format : valueFormats) {
        if (QString::fromStdString(path).endsWith(format.extension, Qt::CaseInsensitive)) {
            writeAtomically(path, [&](QIODevice& file) { format.write(file, values, eachSpacingMm); });
            return;
        }
        offered << format.extension;
    }
    throw UsageError(formatted("cannot write {}: values are saved as {}", path, offered.join(", ").toStdString()));
}

} // namespace raysum
