// ImageJ reads only the first directory of a calibrated stack, and takes the slices to follow one another. libtiff
// puts a directory after each slice, so the few tags are written here: first the header and all
// directories, then all values.

#include "io/formats/tiff/Writer.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/NumberText.h"
#include "core/compute/FreeMemory.h"
#include "core/image/Box.h"
#include "io/formats/tiff/Hyperstack.h"
#include "io/support/AtomicFile.h"
#include "io/support/PrivateFields.h"

#include <QIODevice>

#include <tiff.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

namespace raysum {
namespace {

template <typename Narrow, typename T>
bool holds(T value) {
    const auto wide = static_cast<double>(value);
    if (!std::isfinite(wide)) {
        return std::is_floating_point_v<Narrow>;
    }
    if (wide < std::numeric_limits<Narrow>::lowest() || wide > std::numeric_limits<Narrow>::max()) {
        return false;
    }
    const auto narrowed = static_cast<double>(static_cast<Narrow>(wide));
    // The largest 64-bit integers round up to a number that their type does not have.
    return narrowed == wide && (std::is_floating_point_v<T> || (wide < 0x1p63 && static_cast<T>(wide) == value));
}

ScalarType losslessType(const ChunkedImage& values) {
    bool fitFloat = true;
    bool fitInt32 = values.type == ScalarType::Int64;
    bool fitDouble = fitInt32;
    values.produce([&](const Array& piece) {
        visitScalarType(piece.type(), [&]<typename T>(T) {
            fitFloat = fitFloat && std::ranges::all_of(piece.as<T>(), holds<float, T>);
            if constexpr (std::is_same_v<T, std::int64_t>) {
                fitInt32 = fitInt32 && std::ranges::all_of(piece.as<T>(), holds<std::int32_t, T>);
                fitDouble = fitDouble && std::ranges::all_of(piece.as<T>(), holds<double, T>);
            }
        });
    });
    if (fitFloat || fitInt32) {
        return fitFloat ? ScalarType::Float32 : ScalarType::Int32;
    }
    return fitDouble ? ScalarType::Float64 : values.type;
}

template <typename Stored, typename T>
void writeConverted(QIODevice& file, std::span<const T> values) {
    std::vector<Stored> piece(std::min<std::size_t>(values.size(), 1U << 18U));
    for (; !values.empty(); values = values.subspan(piece.size())) {
        piece.resize(std::min(piece.size(), values.size()));
        std::ranges::transform(values.first(piece.size()), piece.begin(),
                               [](T value) { return static_cast<Stored>(value); });
        writeBytes(file, std::as_bytes(std::span(piece)));
    }
}

void writeValues(QIODevice& file, const Array& values, ScalarType type) {
    if (type == values.type()) {
        writeBytes(file, {values.bytes(), values.byteCount()});
    } else if (type == ScalarType::Float32) {
        visitScalarType(values.type(), [&]<typename T>(T) { writeConverted<float>(file, values.as<T>()); });
    } else if (type == ScalarType::Int32) {
        writeConverted<std::int32_t>(file, values.as<std::int64_t>());
    } else {
        writeConverted<double>(file, values.as<std::int64_t>());
    }
}

template <typename T>
std::string bytesOf(T value) {
    return {reinterpret_cast<const char*>(&value), sizeof(T)};
}

std::string rationalOf(double value) {
    constexpr double largest = std::numeric_limits<std::int32_t>::max();
    double denominator = 1e9;
    while (denominator > 1 && value * denominator > largest) {
        denominator /= 10;
    }
    const double numerator = std::round(value * denominator);
    if (!(numerator >= 1 && numerator <= largest)) {
        throw Error("a TIFF file cannot hold this spacing");
    }
    return bytesOf(static_cast<std::uint32_t>(numerator)) + bytesOf(static_cast<std::uint32_t>(denominator));
}

struct Calibration {
    std::string description;
    PerAxis<std::string> resolution;
};

Calibration calibrationOf(std::int64_t slices, const PerAxis<std::optional<double>>& spacingMm,
                          const FrameDimensions& frames) {
    const double finest = std::min({spacingMm.x.value_or(1), spacingMm.y.value_or(1), spacingMm.z.value_or(1)});
    const std::string unit = finest >= 1e-2 ? "mm" : (finest >= 1e-5 ? "micron" : "nm");
    const double perMm = finest >= 1e-2 ? 1 : (finest >= 1e-5 ? 1e3 : 1e6);

    Calibration calibration{.description = "ImageJ=1.11a\n"};
    std::string& text = calibration.description;
    text += imageJCounts(slices, frames);
    text += formatted("unit={}\n", spacingMm.x ? unit : "pixel");
    for (const Axis axis : {Axis::Y, Axis::Z}) {
        if (spacingMm[axis].has_value() != spacingMm.x.has_value() && (axis == Axis::Y || slices > 1 || spacingMm.z)) {
            text += formatted("{}unit={}\n", axis == Axis::Y ? "y" : "z", spacingMm[axis] ? unit : "pixel");
        }
    }
    if (spacingMm.z) {
        text += formatted("spacing={}\n", formatNumber(*spacingMm.z * perMm));
    }
    for (const Axis axis : {Axis::X, Axis::Y}) {
        calibration.resolution[axis] = rationalOf(spacingMm[axis] ? 1 / (*spacingMm[axis] * perMm) : 1);
    }
    return calibration;
}

/// The directories of a stack, in this machine's byte order.
class Directories {
public:
    Directories(const Shape& ofAllFrames, const ImageMetadata& metadata, ScalarType type, bool big)
        : m_type(type), m_big(big) {
        const Shape shape = metadata.frames.frameShape(ofAllFrames);
        if (shape.size() > 3 || elementCount(shape) == 0) {
            throw Error("a TIFF file holds an image or a stack of them, and these values are neither");
        }
        PerAxis<std::optional<double>> spacing;
        for (std::size_t index = 0; index < shape.size(); ++index) {
            const Axis axis = allAxes.at(shape.size() - 1 - index);
            m_size[axis] = shape[index];
            spacing[axis] = metadata.geometry.statedSpacingMm(axis);
        }
        m_calibration = calibrationOf(m_size.z, spacing, metadata.frames);
        if (needsOmeXml(m_size, metadata.frames)) {
            m_calibration.description = omeXmlDescription(m_size, type, metadata) + '\0';
        } else {
            m_calibration.description += sinogramFields(shape, metadata, "=") + '\0';
            m_imageJ = imageJTags(metadata.frames);
        }
        m_size.z *= metadata.frames.count();
        // The length of a directory does not depend on the offsets in it.
        m_firstBytes = directory(0).size();
        m_otherBytes = directory(1).size();
    }

    [[nodiscard]] std::uint64_t fileBytes() const { return offsetOf(m_size.z) + m_size.z * sliceBytes(); }

    void write(QIODevice& file) const {
        const auto put = [&](const std::string& bytes) { file.write(bytes.data(), std::ssize(bytes)); };
        put((std::endian::native == std::endian::little ? "II" : "MM") +
            (m_big ? bytesOf(std::array<std::uint16_t, 3>{TIFF_VERSION_BIG, 8, 0})
                   : bytesOf<std::uint16_t>(TIFF_VERSION_CLASSIC)) +
            word(offsetOf(0)));
        for (std::int64_t z = 0; z < m_size.z; ++z) {
            put(directory(z));
        }
    }

private:
    struct Entry {
        std::uint16_t tag;
        TIFFDataType type;
        std::string value;
        std::size_t count = 1; ///< Unless it is text.
    };

    [[nodiscard]] std::uint64_t sliceBytes() const { return m_size.x * m_size.y * bytesPerValue(m_type); }

    [[nodiscard]] std::uint64_t offsetOf(std::int64_t z) const {
        return (m_big ? 16 : 8) + (z > 0 ? m_firstBytes + (z - 1) * m_otherBytes : 0);
    }

    [[nodiscard]] std::string word(std::uint64_t value) const {
        return m_big ? bytesOf(value) : bytesOf(static_cast<std::uint32_t>(value));
    }

    [[nodiscard]] std::vector<Entry> entries(std::int64_t z) const {
        const bool isUnsigned = visitScalarType(m_type, []<typename T>(T) { return std::is_unsigned_v<T>; });
        const int integerFormat = isUnsigned ? SAMPLEFORMAT_UINT : SAMPLEFORMAT_INT;
        const TIFFDataType wordType = m_big ? TIFF_LONG8 : TIFF_LONG;
        const auto shortOf = bytesOf<std::uint16_t>;
        std::vector<Entry> list{
            {TIFFTAG_IMAGEWIDTH, TIFF_LONG, bytesOf<std::uint32_t>(m_size.x)},
            {TIFFTAG_IMAGELENGTH, TIFF_LONG, bytesOf<std::uint32_t>(m_size.y)},
            {TIFFTAG_BITSPERSAMPLE, TIFF_SHORT, shortOf(8 * bytesPerValue(m_type))},
            {TIFFTAG_COMPRESSION, TIFF_SHORT, shortOf(COMPRESSION_NONE)},
            {TIFFTAG_PHOTOMETRIC, TIFF_SHORT, shortOf(PHOTOMETRIC_MINISBLACK)},
            {TIFFTAG_IMAGEDESCRIPTION, TIFF_ASCII, z == 0 ? m_calibration.description : ""},
            {TIFFTAG_STRIPOFFSETS, wordType, word(offsetOf(m_size.z) + z * sliceBytes())},
            {TIFFTAG_SAMPLESPERPIXEL, TIFF_SHORT, shortOf(1)},
            {TIFFTAG_ROWSPERSTRIP, TIFF_LONG, bytesOf<std::uint32_t>(m_size.y)},
            {TIFFTAG_STRIPBYTECOUNTS, wordType, word(sliceBytes())},
            {TIFFTAG_XRESOLUTION, TIFF_RATIONAL, m_calibration.resolution.x},
            {TIFFTAG_YRESOLUTION, TIFF_RATIONAL, m_calibration.resolution.y},
            {TIFFTAG_RESOLUTIONUNIT, TIFF_SHORT, shortOf(RESUNIT_NONE)},
            {TIFFTAG_SAMPLEFORMAT, TIFF_SHORT, shortOf(isInteger(m_type) ? integerFormat : SAMPLEFORMAT_IEEEFP)}};
        std::erase_if(list, [z](const Entry& entry) { return z > 0 && entry.tag == TIFFTAG_IMAGEDESCRIPTION; });
        if (z == 0 && !m_imageJ.metadata.empty()) {
            list.push_back({ImageJTags::byteCountsTag, TIFF_LONG, m_imageJ.byteCounts, m_imageJ.byteCounts.size() / 4});
            list.push_back({ImageJTags::metadataTag, TIFF_BYTE, m_imageJ.metadata, m_imageJ.metadata.size()});
        }
        return list;
    }

    /// With the values that are too long for their entries behind it.
    [[nodiscard]] std::string directory(std::int64_t z) const {
        const std::vector<Entry> list = entries(z);
        const std::size_t wordBytes = word(0).size();
        std::string table = m_big ? word(list.size()) : bytesOf<std::uint16_t>(list.size());
        const std::uint64_t behind = offsetOf(z) + table.size() + list.size() * (4 + 2 * wordBytes) + wordBytes;
        std::string longValues;
        for (const auto& [tag, type, value, count] : list) {
            table += bytesOf(tag) + bytesOf<std::uint16_t>(type) + word(type == TIFF_ASCII ? value.size() : count);
            if (value.size() <= wordBytes) {
                table.append(value).append(wordBytes - value.size(), '\0');
            } else {
                table += word(behind + longValues.size());
                longValues.append(value).append(value.size() % 2, '\0');
            }
        }
        table += word(z + 1 < m_size.z ? offsetOf(z + 1) : 0) + longValues;
        return table.append((8 - table.size() % 8) % 8, '\0');
    }

    ScalarType m_type;
    bool m_big;
    Size3 m_size{1, 1, 1};
    Calibration m_calibration;
    ImageJTags m_imageJ;
    std::uint64_t m_firstBytes = 0;
    std::uint64_t m_otherBytes = 0;
};

void writeWithin(std::uint64_t classicBytes, QIODevice& file, const ChunkedImage& values,
                 const ImageMetadata& metadata) {
    ScalarType type = values.type;
    ChunkedImage pieces = values;
    if (type != ScalarType::Float32 && !metadata.keepsType) {
        // The type that they are stored in depends on every one of them. Those that would fill memory are made twice.
        if (elementCount(values.shape) < freeMemoryBytes() / 4 / static_cast<std::int64_t>(bytesPerValue(type))) {
            Array all(values.shape, values.type);
            std::byte* next = all.bytes();
            values.produce([&](const Array& piece) { next = std::copy_n(piece.bytes(), piece.byteCount(), next); });
            pieces = ChunkedImage::of(all);
        }
        type = losslessType(pieces);
    }
    const bool big = Directories(values.shape, metadata, type, false).fileBytes() > classicBytes;
    Directories(values.shape, metadata, type, big).write(file);
    pieces.produce([&](const Array& piece) { writeValues(file, piece, type); });
}

} // namespace

void writeTiff(QIODevice& file, const ChunkedImage& values, const ImageMetadata& metadata) {
    writeWithin(std::numeric_limits<std::uint32_t>::max(), file, values, metadata);
}

void writeBigTiff(QIODevice& file, const ChunkedImage& values, const ImageMetadata& metadata) {
    writeWithin(0, file, values, metadata);
}

} // namespace raysum
