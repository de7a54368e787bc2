// NIfTI-1, NIfTI-2 and their ancestor Analyze 7.5. ITK's reader refuses version 2 and sheared axes, and turns NaN
// into 0, so only the constants and the quaternion arithmetic come from its nifti_clib.

#include "core/Error.h"
#include "core/Format.h"
#include "io/FormatRegistry.h"
#include "io/formats/Headers.h"
#include "io/support/DirectionCosines.h"
#include "io/support/samples/ContiguousReader.h"

#include <QRegularExpression>
#include <QtEndian>

#include <nifti1_io.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace raysum {
namespace {

/// Where a version of the header keeps its fields.
struct Version {
    std::size_t size, magic, dim, datatype, pixdim, voxOffset, slope, units, qformCode, quaternion, sform;
};

constexpr Version version1{348, 344, 40, 70, 76, 108, 112, 123, 252, 256, 280};
constexpr Version version2{540, 4, 16, 12, 104, 168, 176, 500, 344, 352, 400};

/// A header of either version and either byte order.
class NiftiFields {
public:
    static std::optional<NiftiFields> recognise(const std::string& bytes) {
        for (const bool wide : {false, true}) {
            for (const std::endian order : {std::endian::little, std::endian::big}) {
                NiftiFields fields(bytes, wide, order);
                if (bytes.size() >= 4 && fields.read<std::uint32_t>(0) == fields.m_at.size) {
                    return fields;
                }
            }
        }
        return std::nullopt;
    }

    [[nodiscard]] std::endian order() const { return m_order; }
    [[nodiscard]] bool isWhole() const { return m_bytes.size() >= m_at.size; }
    [[nodiscard]] bool holdsVoxels() const { return hasMagic("n+"); }
    [[nodiscard]] bool isAnalyze() const { return !hasMagic("n+") && !hasMagic("ni"); }

    [[nodiscard]] std::int64_t dim(int index) const {
        return m_wide ? read<std::int64_t>(m_at.dim, index) : read<std::int16_t>(m_at.dim, index);
    }
    [[nodiscard]] int datatype() const { return read<std::int16_t>(m_at.datatype); }
    [[nodiscard]] double pixdim(int index) const { return real(m_at.pixdim, index); }
    [[nodiscard]] Rescale rescale() const { return {real(m_at.slope, 0), real(m_at.slope, 1)}; }
    [[nodiscard]] bool hasQform() const { return code(0) > 0; }
    [[nodiscard]] bool hasSform() const { return code(1) > 0; }
    [[nodiscard]] float quaternion(int index) const { return static_cast<float>(real(m_at.quaternion, index)); }
    [[nodiscard]] double sform(int row, int column) const { return real(m_at.sform, 4 * row + column); }

    [[nodiscard]] int spaceUnit() const {
        return isAnalyze() ? NIFTI_UNITS_MM
                           : XYZT_TO_SPACE(m_wide ? read<std::int32_t>(m_at.units) : read<std::uint8_t>(m_at.units));
    }

    [[nodiscard]] std::int64_t voxelOffset() const {
        const double offset =
            m_wide ? static_cast<double>(read<std::int64_t>(m_at.voxOffset)) : real(m_at.voxOffset, 0);
        if (std::isnan(offset) || offset < 0 || offset > 1e15) {
            throw Error("its header is damaged: the voxels' offset is impossible");
        }
        // Some writers leave the offset at 0, and four bytes always follow the header.
        return std::max(static_cast<std::int64_t>(offset),
                        holdsVoxels() ? static_cast<std::int64_t>(m_at.size) + 4 : 0);
    }

private:
    NiftiFields(std::string bytes, bool wide, std::endian order)
        : m_bytes(std::move(bytes)), m_at(wide ? version2 : version1), m_wide(wide), m_order(order) {}

    template <typename T>
    [[nodiscard]] T read(std::size_t offset, int index = 0) const {
        const char* field = &m_bytes.at(offset + index * sizeof(T));
        return m_order == std::endian::little ? qFromLittleEndian<T>(field) : qFromBigEndian<T>(field);
    }

    [[nodiscard]] double real(std::size_t offset, int index) const {
        return m_wide ? read<double>(offset, index) : read<float>(offset, index);
    }

    [[nodiscard]] int code(int index) const {
        if (isAnalyze()) {
            return 0;
        }
        return m_wide ? read<std::int32_t>(m_at.qformCode, index) : read<std::int16_t>(m_at.qformCode, index);
    }

    [[nodiscard]] bool hasMagic(std::string_view start) const { return m_bytes.compare(m_at.magic, 2, start) == 0; }

    std::string m_bytes;
    Version m_at;
    bool m_wide;
    std::endian m_order;
};

ContiguousLayout layoutOf(int datatype) {
    using enum SampleType::Kind;
    int bytes = 0;
    int swapSize = 0;
    nifti_datatype_sizes(datatype, &bytes, &swapSize);
    switch (datatype) {
    case DT_UINT8:
    case DT_UINT16:
    case DT_UINT32:
    case DT_UINT64:
        return {.sample = {Unsigned, bytes}};
    case DT_INT8:
    case DT_INT16:
    case DT_INT32:
    case DT_INT64:
        return {.sample = {Signed, bytes}};
    case DT_FLOAT32:
    case DT_FLOAT64:
        return {.sample = {Float, bytes}};
    case DT_RGB24:
    case DT_RGBA32:
        return {.sample = {Unsigned, 1}, .components = bytes, .color = true};
    default:
        throw Error(formatted("its voxels are of type {} ({}), which Raysum does not read", datatype,
                              nifti_datatype_string(datatype)));
    }
}

/// The step along each axis, turned from NIfTI's right-anterior-superior space to DICOM's.
template <typename Matrix>
PerAxis<Vec3> patientSteps(const Matrix& element) {
    const auto column = [&](int index) { return Vec3{-element(0, index), -element(1, index), element(2, index)}; };
    return {column(0), column(1), column(2)};
}

std::optional<PerAxis<Vec3>> sformSteps(const NiftiFields& fields) {
    const PerAxis<Vec3> steps = patientSteps([&](int row, int column) { return fields.sform(row, column); });
    return fields.hasSform() && sliceFrame(steps.x, steps.y) ? std::optional(steps) : std::nullopt;
}

PerAxis<Vec3> qformDirections(const NiftiFields& fields) {
    const mat44 matrix = nifti_quatern_to_mat44(fields.quaternion(0), fields.quaternion(1), fields.quaternion(2), 0, 0,
                                                0, 1, 1, 1, fields.pixdim(0) < 0 ? -1 : 1);
    return patientSteps([&](int row, int column) -> double { return matrix.m[row][column]; });
}

double millimetresPerUnit(int unit) {
    if (unit == NIFTI_UNITS_METER) {
        return 1000;
    }
    return unit == NIFTI_UNITS_MICRON ? 1e-3 : 1;
}

// The sform comes first, as in most tools, since it alone can hold a gantry's tilt.
void readGeometry(const NiftiFields& fields, ImageInfo& header) {
    const double unitMm = millimetresPerUnit(fields.spaceUnit());
    const std::optional<PerAxis<Vec3>> steps = sformSteps(fields);
    bool disagree = false;
    for (const Axis axis : allAxes) {
        const int index = static_cast<int>(axis) + 1;
        const auto stated = index <= fields.dim(0) ? knownSpacing(unitMm * fields.pixdim(index)) : std::nullopt;
        const auto mapped = steps ? knownSpacing(unitMm * length((*steps)[axis])) : std::nullopt;
        const bool differs = stated && mapped && std::abs(*mapped / *stated - 1) > 1e-3;
        header.spacingMm[axis] = differs || !stated ? mapped : stated;
        disagree = disagree || differs;
    }
    if (steps || fields.hasQform()) {
        setAxisDirections(header, steps ? *steps : qformDirections(fields), true);
    }
    if (disagree) {
        header.warnings.emplace_back(
            "its sform and its pixdim give different voxel sizes; those of the sform are used");
    }
}

QString withExtension(const Path& path, const QString& extension) {
    static const QRegularExpression oldExtension(R"((\.[^.]*)?(\.gz)?$)", QRegularExpression::CaseInsensitiveOption);
    const QString name = QString::fromStdString(nameOf(path));
    return name.left(name.indexOf(oldExtension)) + extension;
}

/// The header of a pair, given its .img file.
std::optional<FilePrefix> headerBeside(const Path& image) {
    const QString name = QString::fromStdString(nameOf(image)).toLower();
    const bool isImage = name.endsWith(".img") || name.endsWith(".img.gz");
    const std::optional<Path> header = isImage ? findBeside(image, withExtension(image, ".hdr")) : std::nullopt;
    return header ? std::optional(readFilePrefix(*header, version2.size)) : std::nullopt;
}

bool isNifti(const FilePrefix& start) {
    const std::optional<FilePrefix> header = headerBeside(start.path);
    return NiftiFields::recognise(start.bytes) || (header && NiftiFields::recognise(header->bytes));
}

std::unique_ptr<ImageReader> openNifti(const Path& path, const SourceSettings& /*options*/,
                                       const Progress& /*progress*/) {
    const std::optional<FilePrefix> pairHeader = headerBeside(path);
    const std::optional<NiftiFields> fields =
        NiftiFields::recognise(pairHeader.value_or(readFilePrefix(path, version2.size)).bytes);
    if (!fields || !fields->isWhole()) {
        throw Error("it is truncated within its NIfTI header");
    }
    const std::int64_t rank = fields->dim(0);
    if (rank < 2 || rank > 7) {
        throw Error(formatted("it is not a volume: its header gives the number of dimensions as {}", rank));
    }

    ImageInfo header{.size = {fields->dim(1), fields->dim(2), rank > 2 ? fields->dim(3) : 1}};
    ContiguousLayout layout = layoutOf(fields->datatype());
    layout.order = fields->order();
    for (int index = 4; index <= rank; ++index) {
        // Old writers leave 0 in the dimensions that they do not use.
        layout.outerFrames = sizeProduct(layout.outerFrames, fields->dim(index) == 0 ? 1 : fields->dim(index));
    }
    const bool isVoxelFile = pairHeader || fields->holdsVoxels();
    layout.files = isVoxelFile ? std::vector<DataFile>{{path}} : dataFilesBeside(path, {withExtension(path, ".img")});
    layout.files.front().detached = !fields->holdsVoxels();
    layout.files.front().offset = fields->voxelOffset();

    if (const auto [slope, intercept] = fields->rescale(); std::isnormal(slope) && !layout.color) {
        header.rescale = {slope, std::isfinite(intercept) ? intercept : 0};
    }
    readGeometry(*fields, header);
    return openContiguous(std::move(header), std::move(layout));
}

/// A header that claims no orientation, and has 0 for an unknown spacing.
template <typename Size, typename Real, typename Offset, typename Units>
std::string headerOf(const Version& at, std::string_view magic, const Shape& shape, ScalarType type,
                     const ArraySpacingMm& spacingMm) {
    // In the order of ScalarType.
    constexpr std::array<std::int16_t, 9> datatypes{DT_UINT8, DT_INT8,    DT_UINT16,  DT_INT16, DT_UINT32,
                                                    DT_INT32, DT_FLOAT32, DT_FLOAT64, DT_INT64};
    std::string bytes(at.size + 4, '\0');
    const auto put = [&](std::size_t offset, auto value, std::size_t index = 0) {
        qToUnaligned(value, &bytes.at(offset + index * sizeof(value)));
    };
    bytes.replace(at.magic, magic.size(), magic);
    put(0, static_cast<std::int32_t>(at.size));
    put(at.datatype, datatypes.at(static_cast<std::size_t>(type)));
    put(at.datatype, static_cast<std::int16_t>(8 * bytesPerValue(type)), 1);
    put(at.voxOffset, static_cast<Offset>(bytes.size()));
    put(at.slope, Real{1});
    put(at.units, Units{NIFTI_UNITS_MM});
    put(at.dim, static_cast<Size>(shape.size()));
    put(at.pixdim, Real{1});
    for (std::size_t index = 1; index <= 7; ++index) {
        const bool used = index <= shape.size();
        put(at.dim, static_cast<Size>(used ? shape[shape.size() - index] : 1), index);
        put(at.pixdim, static_cast<Real>(used ? spacingMm[shape.size() - index].value_or(0) : 1), index);
    }
    return bytes;
}

} // namespace

Format niftiFormat() {
    return {"NIfTI", {"*.nii", "*.nii.gz", "*.hdr", "*.img"}, isNifti, openNifti};
}

std::string niftiHeader(const Shape& shape, ScalarType type, const ArraySpacingMm& spacingMm) {
    using namespace std::string_view_literals;
    if (std::ranges::max(shape) > std::numeric_limits<std::int16_t>::max()) {
        return headerOf<std::int64_t, double, std::int64_t, std::int32_t>(version2, "n+2\0\r\n\x1a\n"sv, shape, type,
                                                                          spacingMm);
    }
    return headerOf<std::int16_t, float, float, std::uint8_t>(version1, "n+1", shape, type, spacingMm);
}

} // namespace raysum
