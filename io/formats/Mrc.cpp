// MRC2014, with its ancestors from CCP4 and IMOD's additions. ITK's reader knows neither gzip, nor permuted axes, nor
// 16-bit floats, so the header is parsed here.

#include "core/Error.h"
#include "core/Format.h"
#include "io/FormatRegistry.h"
#include "io/support/DirectionCosines.h"
#include "io/support/TextHeader.h"
#include "io/support/samples/PackedSamples.h"

#include <QRegularExpression>
#include <QtEndian>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace raysum {
namespace {

constexpr std::int64_t headerBytes = 1024;
constexpr double angstromMm = 1e-7;

/// The places of the header's 32-bit words, counted from 0.
enum class Word : std::uint8_t {
    Size = 0,
    Mode = 3,
    Start = 4,
    Intervals = 7,
    CellLengths = 10,
    CellAngles = 13,
    CellAxes = 16,
    Minimum = 19,
    Maximum = 20,
    SpaceGroup = 22,
    ExtendedBytes = 23,
    DeltaVisionId = 24,
    ExtendedType = 26,
    Version = 27,
    SectionCounts = 32,
    ImodStamp = 38,
    ImodFlags = 39,
    ImodDataType = 40,
    Origin = 49,
};

class MrcFields {
public:
    /// Many writers leave the machine stamp wrong, so the byte order is the one in which the header makes sense.
    explicit MrcFields(std::string bytes) : m_bytes(std::move(bytes)) {
        m_bytes.resize(headerBytes);
        const double asLittle = oddness();
        m_order = std::endian::big;
        m_order = oddness() < asLittle ? std::endian::big : std::endian::little;
    }

    [[nodiscard]] std::endian order() const { return m_order; }
    [[nodiscard]] bool hasStamp() const { return m_bytes.compare(208, 3, "MAP") == 0; }
    [[nodiscard]] std::int64_t integer(Word word, int index = 0) const { return read<std::int32_t>(word, index); }
    [[nodiscard]] double real(Word word, int index = 0) const { return read<float>(word, index); }
    [[nodiscard]] int half(Word word, int index = 0) const { return read<std::int16_t>(word, index); }
    [[nodiscard]] std::string extendedType() const {
        return m_bytes.substr(static_cast<std::size_t>(Word::ExtendedType) * 4, 4);
    }
    [[nodiscard]] bool isDeltaVision() const {
        return !hasStamp() && read<std::uint16_t>(Word::DeltaVisionId) == 0xc0a0;
    }

    [[nodiscard]] std::optional<std::int64_t> imodFlags() const {
        constexpr std::int64_t stamp = 1146047817;
        return integer(Word::ImodStamp) == stamp ? std::optional(integer(Word::ImodFlags)) : std::nullopt;
    }

    [[nodiscard]] bool hasBelievableSizes() const {
        const auto size = {integer(Word::Size, 0), integer(Word::Size, 1), integer(Word::Size, 2)};
        return std::ranges::min(size) > 0 && std::ranges::max(size) < 1 << 24 && read<std::uint32_t>(Word::Mode) <= 101;
    }

    /// Which edge of the cell the columns, rows and sections run along; none if the header's numbers make no sense.
    [[nodiscard]] std::optional<std::array<int, 3>> cellAxes() const {
        std::array<int, 3> axes{};
        for (int index = 0; index < 3; ++index) {
            axes.at(index) = static_cast<int>(std::clamp<std::int64_t>(integer(Word::CellAxes, index), 0, 4)) - 1;
        }
        return std::ranges::is_permutation(axes, std::array{0, 1, 2}) ? std::optional(axes) : std::nullopt;
    }

private:
    template <typename T>
    [[nodiscard]] T read(Word word, int index = 0) const {
        const char* field = &m_bytes.at(static_cast<std::size_t>(word) * 4 + index * sizeof(T));
        return m_order == std::endian::little ? qFromLittleEndian<T>(field) : qFromBigEndian<T>(field);
    }

    [[nodiscard]] double oddness() const {
        double total = read<std::uint32_t>(Word::Mode);
        for (int index = 0; index < 3; ++index) {
            total += read<std::uint32_t>(Word::Size, index);
            total += read<std::uint32_t>(Word::CellAxes, index);
        }
        return total;
    }

    std::string m_bytes;
    std::endian m_order = std::endian::little;
};

/// The standard says signed. IMOD has a flag, and files from before either are mostly unsigned.
bool bytesAreSigned(const MrcFields& fields) {
    if (const std::optional<std::int64_t> flags = fields.imodFlags()) {
        return *flags % 2 != 0;
    }
    return fields.real(Word::Minimum) < 0 || (fields.hasStamp() && !(fields.real(Word::Maximum) > 127));
}

/// Unit vectors along the cell's edges, which a crystal has at other angles than 90 degrees.
std::optional<std::array<Vec3, 3>> cellDirections(const MrcFields& fields) {
    const auto cosine = [&](int index) {
        return std::cos(fields.real(Word::CellAngles, index) * std::numbers::pi / 180);
    };
    const Vec3 b{cosine(2), std::sqrt(1 - cosine(2) * cosine(2)), 0};
    Vec3 c{cosine(1), (cosine(0) - cosine(1) * b.x) / b.y, 0};
    c.z = std::sqrt(1 - dot(c, c));
    // Angles left at 0 or 1, as many writers leave them, span no cell.
    return b.y > 0.1 && c.z > 0.1 ? std::optional(std::array{unitVector(Axis::X), b, c}) : std::nullopt;
}

/// ORIGIN, or else the index of the first voxel in the cell. Writers that know no position leave both at 0.
std::optional<Vec3> mrcOriginMm(const MrcFields& fields, const ImageInfo& header, const PerAxis<Vec3>& directions) {
    constexpr std::int64_t imodStandardSignFlag = 4;
    if (!header.spacingMm.x || !header.spacingMm.y || !header.spacingMm.z) {
        return std::nullopt;
    }
    // Headers from before the stamp keep other things in these words.
    const Vec3 origin{fields.real(Word::Origin, 0), fields.real(Word::Origin, 1), fields.real(Word::Origin, 2)};
    if (fields.hasStamp() && origin != Vec3()) {
        const bool negated = (fields.imodFlags().value_or(imodStandardSignFlag) & imodStandardSignFlag) == 0;
        return (negated ? -angstromMm : angstromMm) * origin;
    }
    Vec3 startMm;
    for (const Axis axis : allAxes) {
        const auto start = static_cast<double>(fields.integer(Word::Start, static_cast<int>(axis)));
        startMm = startMm + start * header.spacingMm[axis].value_or(1) * directions[axis];
    }
    const bool permuted = !std::ranges::is_sorted(fields.cellAxes().value_or(std::array{0, 1, 2}));
    return startMm != Vec3() || permuted ? std::optional(startMm) : std::nullopt;
}

/// What FEI's programs note of the first section.
struct FeiRecord {
    PerAxis<std::optional<double>> pixelMm;
    bool tilts = false; ///< The second section has another tilt.
};

std::optional<FeiRecord> readFeiRecord(const Path& path, const MrcFields& fields) {
    constexpr std::int64_t oldRecordBytes = 128;
    const std::int64_t length = fields.integer(Word::ExtendedBytes);
    const bool isNew = fields.extendedType() == "FEI1" || fields.extendedType() == "FEI2";
    // The old header has no name. It is 1024 records of no integers and 32 floats.
    const int floats = fields.half(Word::SectionCounts, 1);
    const bool isOld = length >= oldRecordBytes && fields.half(Word::SectionCounts) == 0 &&
                       (floats == 32 || (floats == 0 && length == 1024 * oldRecordBytes));
    if (!isNew && !isOld) {
        return std::nullopt;
    }
    const std::string bytes = readFilePrefix(path, headerBytes + std::min<std::int64_t>(length, 1 << 13)).bytes;
    const auto number = [&]<typename T>(T absent, std::size_t at) {
        if (headerBytes + at + sizeof(T) > bytes.size()) {
            return absent;
        }
        const char* field = &bytes[headerBytes + at];
        return fields.order() == std::endian::little ? qFromLittleEndian<T>(field) : qFromBigEndian<T>(field);
    };
    // A diffraction pattern has reciprocal metres here, and those are far more than a mm.
    const auto pixelMm = [](double metres) { return metres < 1e-3 ? knownSpacing(1e3 * metres) : std::nullopt; };
    if (isNew) {
        const double tilt = number(0.0, 100);
        return FeiRecord{{pixelMm(number(0.0, 156)), pixelMm(number(0.0, 164))},
                         number(tilt, std::size_t{100} + number(std::uint32_t{0}, 0)) != tilt};
    }
    const float tilt = number(0.0F, 0);
    return FeiRecord{{pixelMm(number(0.0F, 44)), pixelMm(number(0.0F, 44))}, number(tilt, oldRecordBytes) != tilt};
}

/// FEI's older programs leave the cell at an ångström for each voxel. IMOD keeps their records even when it bins.
void applyFeiRecord(const FeiRecord& record, const MrcFields& fields, ImageInfo& header) {
    const auto differ = [](double a, double b) { return std::abs(a / b - 1) > 1e-3; };
    const double cellMm = header.spacingMm.x.value_or(angstromMm);
    if (!differ(cellMm, angstromMm)) {
        header.spacingMm = record.pixelMm;
    } else if (record.pixelMm.x && differ(cellMm, *record.pixelMm.x)) {
        const bool keepsCell = fields.imodFlags().has_value();
        header.spacingMm = keepsCell ? header.spacingMm : record.pixelMm;
        header.warnings.push_back(
            formatted("its cell and its FEI header give different pixel sizes; that of the {} is used",
                      keepsCell ? "cell" : "FEI header"));
    }
}

/// Whether the sections are separate images, such as a tilt series. Their cell is as deep as a pixel is wide.
bool isImageStack(const Path& path, const MrcFields& fields, const std::optional<FeiRecord>& record) {
    constexpr int imodTiltSeries = 1;
    const QString name = QString::fromStdString(nameOf(path));
    if (fields.integer(Word::Size, 2) == 1 || matches(name, R"(.*\.rec(\.gz)?)")) {
        return false;
    }
    if ((record && record->tilts) || (fields.imodFlags() && fields.half(Word::ImodDataType) == imodTiltSeries)) {
        return true;
    }
    // The space group 0 has meant that since 2014. Before, volumes had it too.
    return fields.integer(Word::SpaceGroup) == 0 &&
           (fields.integer(Word::Version) / 100 == 201 || fields.integer(Word::Intervals, 2) == 1 || record ||
            fields.extendedType() == "SERI" || matches(name, R"(.*\.(mrcs|st|ali)(\.gz)?)"));
}

ImageInfo describe(const Path& path, const MrcFields& fields) {
    const std::array<int, 3> edges = fields.cellAxes().value_or(std::array{0, 1, 2});
    ImageInfo header;
    for (const Axis axis : allAxes) {
        const int edge = edges.at(static_cast<int>(axis));
        header.size[axis] = fields.integer(Word::Size, static_cast<int>(axis));
        header.spacingMm[axis] = knownSpacing(angstromMm * fields.real(Word::CellLengths, edge) /
                                              static_cast<double>(fields.integer(Word::Intervals, edge)));
    }
    const std::optional<FeiRecord> record = readFeiRecord(path, fields);
    if (record) {
        applyFeiRecord(*record, fields, header);
    }
    if (isImageStack(path, fields, record)) {
        header.spacingMm.z.reset();
    }
    const std::array<Vec3, 3> cell =
        cellDirections(fields).value_or(std::array{unitVector(Axis::X), unitVector(Axis::Y), unitVector(Axis::Z)});
    const PerAxis<Vec3> directions{cell.at(edges[0]), cell.at(edges[1]), cell.at(edges[2])};
    setAxisDirections(header, directions, mrcOriginMm(fields, header, directions), false);
    return header;
}

std::unique_ptr<ImageReader> openMode(const MrcFields& fields, ImageInfo header, ContiguousLayout layout) {
    using enum SampleType::Kind;
    constexpr std::int64_t imodNibbleFlag = 16;
    switch (const std::int64_t mode = fields.integer(Word::Mode)) {
    case 0:
        if ((fields.imodFlags().value_or(0) & imodNibbleFlag) != 0) {
            header.size.x *= 2;
            return openNibbles(header, std::move(layout));
        }
        layout.sample = {bytesAreSigned(fields) ? Signed : Unsigned, 1};
        break;
    case 1:
        layout.sample = {Signed, 2};
        break;
    case 2:
        layout.sample = {Float, 4};
        break;
    case 6:
        layout.sample = {Unsigned, 2};
        break;
    case 12:
        return openHalfFloats(std::move(header), std::move(layout));
    case 16:
        layout.components = 3;
        layout.color = true;
        break;
    case 101:
        return openNibbles(header, std::move(layout));
    case 3:
    case 4:
        throw Error("it is not a volume, but a Fourier transform of complex numbers");
    default:
        throw Error(formatted("its voxels are of MRC mode {}, which Raysum does not read", mode));
    }
    return openContiguous(std::move(header), std::move(layout));
}

/// Whether the file is as long as its header says, but for the padding of a last block.
bool hasAnnouncedLength(const FilePrefix& start, const MrcFields& fields) {
    const QMap<std::int64_t, double> bytesByMode{{0, 1}, {1, 2},  {2, 4},  {3, 4},    {4, 8},
                                                 {6, 2}, {12, 2}, {16, 3}, {101, 0.5}};
    const auto size = [&](int index) { return static_cast<double>(fields.integer(Word::Size, index)); };
    const double voxelBytes = std::ceil(bytesByMode[fields.integer(Word::Mode)] * size(0)) * size(1) * size(2);
    const std::int64_t fileBytes = fileSize(start.path);
    const double surplus =
        static_cast<double>(fileBytes - headerBytes - fields.integer(Word::ExtendedBytes)) - voxelBytes;
    return voxelBytes > 0 && surplus >= 0 && surplus < (fileBytes % 512 == 0 ? headerBytes : 1);
}

bool isMrc(const FilePrefix& start) {
    static const QRegularExpression extension(R"(\.(mrcs?|map|ccp4|rec|st|ali)(\.gz)?$)",
                                              QRegularExpression::CaseInsensitiveOption);
    const MrcFields fields(start.bytes);
    const bool named = QString::fromStdString(nameOf(start.path)).contains(extension);
    const bool hasAxes = fields.cellAxes().has_value();
    if (fields.hasStamp()) {
        return named || hasAxes || fields.hasBelievableSizes();
    }
    if (matches(QString::fromStdString(nameOf(start.path)), R"(.*\.(mrcs?|ccp4)(\.gz)?)")) {
        return hasAxes || fields.hasBelievableSizes();
    }
    // Small numbers start many files, and other formats use the other names too, so it takes two more signs.
    return fields.hasBelievableSizes() &&
           std::ranges::count(std::array{named, hasAxes, fields.isDeltaVision(),
                                         start.gzipped ? hasAxes : hasAnnouncedLength(start, fields)},
                              true) >= 2;
}

std::unique_ptr<ImageReader> openMrc(const Path& path, const SourceSettings& /*options*/,
                                     const Progress& /*progress*/) {
    const FilePrefix start = readFilePrefix(path, headerBytes);
    if (std::ssize(start.bytes) < headerBytes) {
        throw Error("it is truncated within its MRC header");
    }
    const MrcFields fields(start.bytes);
    if (fields.isDeltaVision()) {
        throw Error("it is a DeltaVision file, which Raysum does not read");
    }
    if (fields.integer(Word::ExtendedBytes) < 0) {
        throw Error("its header is damaged: the extended header has a negative length");
    }
    ImageInfo header = describe(path, fields);
    ContiguousLayout layout{.order = fields.order(),
                            .files = {{path, headerBytes + fields.integer(Word::ExtendedBytes)}}};
    // These space groups mark a stack of volumes, each as deep as the cell.
    const std::int64_t group = fields.integer(Word::SpaceGroup);
    const std::int64_t depth = fields.integer(Word::Intervals, 2);
    if (group >= 401 && group <= 630 && depth > 0 && header.size.z % depth == 0) {
        layout.outerFrames = header.size.z / depth;
        header.size.z = depth;
    }
    return openMode(fields, std::move(header), std::move(layout));
}

} // namespace

Format mrcFormat() {
    return {"MRC",
            {"*.mrc", "*.mrcs", "*.map", "*.ccp4", "*.rec", "*.st", "*.ali", "*.mrc.gz", "*.map.gz"},
            isMrc,
            openMrc};
}

} // namespace raysum
