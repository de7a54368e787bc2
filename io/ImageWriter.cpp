#include "io/ImageWriter.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/compute/BlockPlan.h"
#include "io/formats/Csv.h"
#include "io/formats/Headers.h"
#include "io/formats/MrcWriter.h"
#include "io/formats/hdf5/Hdf5Header.h"
#include "io/formats/tiff/SliceWriter.h"
#include "io/formats/tiff/Writer.h"
#include "io/support/AtomicFile.h"
#include "io/support/OutputTransaction.h"
#include "io/support/RealValues.h"
#include "io/support/bytes/Decompression.h"
#include "io/support/bytes/GzipWriter.h"

#include <QIODevice>
#include <QStringList>

#include <algorithm>
#include <array>
#include <numeric>

namespace raysum {
namespace {

double plainBytes(ScalarType type, bool /*keepsType*/) {
    return static_cast<double>(bytesPerValue(type));
}

double leastTiffBytes(ScalarType type, bool keepsType) {
    return plainBytes(keepsType ? type : ScalarType::Float32, true);
}

double mrcBytes(ScalarType type, bool keepsType) {
    return plainBytes(mrcTypeFor(type), keepsType);
}

double leastGzipBytes(ScalarType type, bool keepsType) {
    return plainBytes(type, keepsType) / bestDeflateRatio;
}

double leastCsvBytes(ScalarType /*type*/, bool /*keepsType*/) {
    return 2; // A digit and a comma.
}

struct ValueFormat {
    const char* extension;
    void (*write)(QIODevice& file, const ChunkedImage& values, const ImageMetadata& metadata);
    double (*leastBytesPerValue)(ScalarType type, bool keepsType);
    bool keepsPosition = false;
    bool (*holdsRescale)(const Rescale& rescale) = nullptr;
};

template <auto HeaderOf>
void writePlain(QIODevice& file, const ChunkedImage& values, const ImageMetadata& metadata) {
    const std::string header = HeaderOf(values.shape, values.type, metadata);
    file.write(header.data(), std::ssize(header));
    values.produce([&](const Array& piece) { writeBytes(file, {piece.bytes(), piece.byteCount()}); });
}

void writeGzippedNifti(QIODevice& file, const ChunkedImage& values, const ImageMetadata& metadata) {
    const std::string header = niftiHeader(values.shape, values.type, metadata);
    GzipWriter packed(file);
    packed.write(std::as_bytes(std::span(header)));
    values.produce([&](const Array& piece) { packed.write({piece.bytes(), piece.byteCount()}); });
    packed.finish();
}

constexpr std::array valueFormats{
    ValueFormat{".npy", writePlain<npyHeader>, plainBytes},
    ValueFormat{".tif", writeTiff, leastTiffBytes},
    ValueFormat{".tiff", writeTiff, leastTiffBytes},
    ValueFormat{".nrrd", writePlain<nrrdHeader>, plainBytes, true},
    ValueFormat{".nii", writePlain<niftiHeader>, plainBytes, true, niftiHoldsRescale},
    ValueFormat{".nii.gz", writeGzippedNifti, leastGzipBytes, true, niftiHoldsRescale},
    ValueFormat{".mha", writePlain<metaImageHeader>, plainBytes, true},
    ValueFormat{".h5", writePlain<hdf5Header>, plainBytes},
    ValueFormat{".hdf5", writePlain<hdf5Header>, plainBytes},
    ValueFormat{".mrc", writeMrc, mrcBytes},
    ValueFormat{".csv", writeCsv, leastCsvBytes},
};

const ValueFormat* formatOfPath(const std::string& path) {
    const auto* const format = std::ranges::find_if(valueFormats, [&](const ValueFormat& each) {
        return QString::fromStdString(path).endsWith(each.extension, Qt::CaseInsensitive);
    });
    return format == valueFormats.end() ? nullptr : format;
}

/// The same values in pieces that are small enough to cancel between, with a call of `progress` before each.
ChunkedImage withProgress(const ChunkedImage& values, const FrameDimensions& frames, const Progress& progress) {
    constexpr std::int64_t pieceBytes = 16 << 20;
    if (values.shape.size() < 2 || elementCount(values.shape) == 0) {
        return values;
    }
    // Frames come an image at a time or more, however many dimensions lead.
    Shape runs = values.shape;
    if (!frames.isEmpty()) {
        const Size3 image = sizeOf(values.shape);
        runs = {elementCount(values.shape) / (image.y * image.x), image.y, image.x};
    }
    const std::int64_t countPerIndex = elementCount(runs) / runs.front();
    const std::int64_t bytesPerIndex = countPerIndex * static_cast<std::int64_t>(bytesPerValue(values.type));
    const auto produce = [=](const ChunkedImage::Take& take) {
        std::int64_t done = 0;
        values.produce([&](const Array& given) {
            const auto owner = std::make_shared<Array>(given);
            for (const IndexRange& run : splitRange({0, given.count() / countPerIndex}, pieceBytes / bytesPerIndex)) {
                progress(static_cast<double>(done) / static_cast<double>(runs.front()));
                Shape shape = runs;
                shape.front() = run.count();
                take(Array(shape, values.type, {owner, owner->bytes() + run.begin * bytesPerIndex}));
                done += run.count();
            }
        });
    };
    return {values.shape, values.type, produce};
}

/// Gives `write` what the format of `path` is to store: the real values, unless it has a place for the rescale.
void writeStored(const std::string& path, const ChunkedImage& values, const ImageMetadata& metadata,
                 const Progress& progress,
                 const std::function<void(const ChunkedImage&, const ImageMetadata&)>& write) {
    const ValueFormat* format = formatOfPath(path);
    const Rescale rescale = metadata.rescale;
    if (rescale == Rescale() ||
        (format != nullptr && format->holdsRescale != nullptr && format->holdsRescale(rescale))) {
        requireRoomForImage(path, values.shape, values.type, metadata.keepsType);
        write(withProgress(values, metadata.frames, progress), metadata);
    } else {
        // Finding the type reads every value.
        requireRoomForImage(path, values.shape, ScalarType::Int8, metadata.keepsType);
        const ScalarType type =
            realValueType(withProgress(values, metadata.frames, partOf(progress, {0, 0.3})), rescale);
        requireRoomForImage(path, values.shape, type, metadata.keepsType);
        ImageMetadata applied = metadata;
        applied.rescale = {};
        write(realValues(withProgress(values, metadata.frames, partOf(progress, {0.3, 1})), rescale, type), applied);
    }
    progress(1);
}

} // namespace

Shape FrameDimensions::withLeading(const Shape& frameShape) const {
    Shape shape{timeCount, std::ssize(channels)};
    std::erase(shape, 0);
    shape.insert(shape.end(), frameShape.begin(), frameShape.end());
    return shape;
}

Shape FrameDimensions::frameShape(const Shape& shape) const {
    return {shape.begin() + std::ssize(withLeading({})), shape.end()};
}

std::vector<std::string> valueFileExtensions() {
    std::vector<std::string> extensions;
    extensions.reserve(valueFormats.size());
    for (const ValueFormat& format : valueFormats) {
        extensions.emplace_back(format.extension);
    }
    return extensions;
}

bool keepsWorldPosition(const std::string& path) {
    const ValueFormat* format = formatOfPath(path);
    return format != nullptr && format->keepsPosition;
}

bool storesTimesWithinChannels(const std::string& path) {
    const ValueFormat* format = formatOfPath(path);
    return format != nullptr && std::string_view(format->extension).starts_with(".nii");
}

void requireRoomForImage(const std::string& path, const Shape& shape, ScalarType type, bool keepsType) {
    if (const ValueFormat* format = formatOfPath(path); format != nullptr || namesSliceFolder(path)) {
        const double bytes = (format != nullptr ? format->leastBytesPerValue : plainBytes)(type, keepsType);
        requireRoom(path, std::accumulate(shape.begin(), shape.end(), bytes, [](double product, std::int64_t count) {
                        return product * static_cast<double>(count);
                    }));
    }
}

void writeImage(const std::string& path, const Array& values, const ImageMetadata& metadata, const Progress& progress) {
    writeImage(path, ChunkedImage::of(values), metadata, progress);
}

void writeImage(const std::string& path, const ChunkedImage& values, const ImageMetadata& metadata,
                const Progress& progress) {
    if (namesSliceFolder(path)) {
        const auto folder = std::make_shared<StagedFolder>(path);
        writeStored(path, values, metadata, progress, std::bind_front(writeTiffSlices, std::cref(*folder)));
        OutputTransaction::onCommit([folder, path] { folder->commit(writtenSlicesIn(path)); });
        return;
    }
    const ValueFormat* format = formatOfPath(path);
    if (format == nullptr) {
        QStringList offered;
        for (const ValueFormat& each : valueFormats) {
            offered << each.extension;
        }
        throw UsageError(
            formatted("cannot write {}: values are saved as {}, or as TIFF slices in a folder whose name ends in /",
                      path, offered.join(", ").toStdString()));
    }
    writeAtomically(path, [&](QIODevice& file) {
        writeStored(path, values, metadata, progress, std::bind_front(format->write, std::ref(file)));
    });
}

} // namespace raysum
