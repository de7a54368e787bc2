// ITK reads these headers, but takes compressed pixels for plain ones, leaves out CT's intercept, and has the position
// of GE 5 only. So those fields are read here.

#include "io/formats/itk/SliceFile.h"

#include "core/Error.h"
#include "io/formats/itk/ItkModule.h"
#include "io/support/DirectionCosines.h"
#include "io/support/TextHeader.h"

#include <QtEndian>

namespace raysum {
namespace {

constexpr std::size_t advantagePixelHeaderAt = 3228;
constexpr std::size_t ge4PlaneNameAt = 4374;
constexpr std::size_t ge4CompressionAt = 5402;
constexpr std::int64_t ge4HeaderBytes = 14336;
constexpr std::int64_t visionHeaderBytes = 6144;

constexpr const char* compressedGe = "it is a compressed GE image; convert it to DICOM with dicom3tools";

template <typename T>
T fieldAt(const FilePrefix& start, std::size_t offset) {
    if (offset + sizeof(T) > start.bytes.size()) {
        throw Error("it is truncated within its header");
    }
    return qFromBigEndian<T>(&start.bytes[offset]);
}

template <typename T>
Vec3 vectorAt(const FilePrefix& start, std::size_t offset) {
    return {fieldAt<T>(start, offset), fieldAt<T>(start, offset + sizeof(T)),
            fieldAt<T>(start, offset + 2 * sizeof(T))};
}

void place(SliceFile& file, const Vec3& centerMm, const Vec3& row, const Vec3& column) {
    const std::optional<Orientation> axes = sliceFrame(row, column);
    file.placed = axes.has_value();
    file.axes = axes.value_or(identityOrientation);
    file.centerMm = axes ? centerMm : Vec3{0, 0, file.header.locationMm};
    if (!isCoordinate(length(file.centerMm))) {
        throw Error("its header is damaged: its position is no number");
    }
}

void placeByCorners(SliceFile& file, const Vec3& topLeft, const Vec3& topRight, const Vec3& bottomRight) {
    place(file, lpsFromRas(0.5 * (topLeft + bottomRight)), lpsFromRas(topRight - topLeft),
          lpsFromRas(bottomRight - topRight));
}

/// The header that starts with "IMGF", and that the pixels follow.
void readGenesisPixelHeader(const FilePrefix& start, std::size_t at, SliceFile& file) {
    // 0 and 1 are plain rectangles; the others are packed or compressed.
    if (fieldAt<std::uint32_t>(start, at + 20) > 1) {
        throw Error(compressedGe);
    }
    if (fieldAt<std::int32_t>(start, at + 16) != 16) {
        throw Error("it is a GE image whose pixels do not have 16 bits");
    }
    file.pixelOffset = static_cast<std::int64_t>(at + fieldAt<std::uint32_t>(start, at + 4));
    file.intercept = fieldAt<std::int32_t>(start, at + 112);
}

/// ITK makes room for each part by its stated length, and then reads at fixed places in it.
void requireGe5Parts(const FilePrefix& start) {
    constexpr std::uint32_t shortest = 512;
    constexpr std::uint32_t longest = 1 << 16;
    if (fieldAt<std::int16_t>(start, 52) == 2) {
        return; // This version has fixed lengths.
    }
    for (const std::size_t at : {136, 144, 152}) {
        if (const auto bytes = fieldAt<std::uint32_t>(start, at); bytes < shortest || bytes > longest) {
            throw Error("its header is damaged: it lacks the part for its exam, its series or its image");
        }
    }
}

void readVisionGeometry(const FilePrefix& start, SliceFile& file) {
    // Siemens' axes run to the left, the front and the feet.
    const auto lps = [&](std::size_t at) {
        const Vec3 vector = vectorAt<double>(start, at);
        return Vec3{vector.x, -vector.y, -vector.z};
    };
    file.header.voxelMm.z = fieldAt<double>(start, 1544); // ITK rounds it down to whole mm.
    place(file, lps(3768), lps(3832), lps(3856));
}

} // namespace

std::optional<ItkFormat> sliceFileFormat(const FilePrefix& start) {
    const auto textAt = [&](std::size_t offset, std::size_t count) {
        return start.gzipped || offset > start.bytes.size() ? std::string() : start.bytes.substr(offset, count);
    };
    if (textAt(0, 4) == "IMGF") {
        return ItkFormat::Ge5;
    }
    if (textAt(advantagePixelHeaderAt, 4) == "IMGF") {
        return ItkFormat::GeAdvantage;
    }
    // Its header starts with a year.
    if (textAt(96, 7) == "SIEMENS" && textAt(0, 2) == std::string(2, '\0')) {
        return ItkFormat::SiemensVision;
    }
    // The zero keeps out text that happens to have such a word there.
    if (matches(QString::fromLatin1(textAt(ge4PlaneNameAt, 16)), R"((AXIAL|SAGITTAL|CORONAL|OBLIQUE)[ \0]*)") &&
        textAt(ge4PlaneNameAt - 2, 1) == std::string(1, '\0')) {
        return ItkFormat::Ge4;
    }
    return std::nullopt;
}

std::optional<SliceFile> readSliceFile(const Path& path) {
    const FilePrefix start = readFilePrefix(path, visionHeaderBytes);
    const std::optional<ItkFormat> format = sliceFileFormat(start);
    if (!format) {
        return std::nullopt;
    }
    if (format == ItkFormat::Ge5) {
        requireGe5Parts(start);
    }
    SliceFile file{.path = path, .format = *format};
    if (format == ItkFormat::Ge5 || format == ItkFormat::GeAdvantage) {
        readGenesisPixelHeader(start, format == ItkFormat::Ge5 ? 0 : advantagePixelHeaderAt, file);
    } else if (format == ItkFormat::Ge4 && fieldAt<std::int16_t>(start, ge4CompressionAt) != 0) {
        throw Error(compressedGe);
    } else {
        file.pixelOffset = format == ItkFormat::Ge4 ? ge4HeaderBytes : visionHeaderBytes;
    }
    file.header = readSliceHeaderWithItk(*format, path);
    if (format == ItkFormat::Ge5) {
        placeByCorners(file, file.header.topLeft, file.header.topRight, file.header.bottomRight);
    } else if (format == ItkFormat::GeAdvantage) {
        placeByCorners(file, vectorAt<float>(start, 2344), vectorAt<float>(start, 2356), vectorAt<float>(start, 2368));
    } else if (format == ItkFormat::SiemensVision) {
        readVisionGeometry(start, file);
    } else {
        place(file, {}, {}, {});
    }
    return file;
}

} // namespace raysum
