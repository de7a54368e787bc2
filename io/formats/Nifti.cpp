// NIfTI-1, NIfTI-2 and their ancestor Analyze 7.5. ITK's reader refuses version 2 and sheared axes, and turns NaN
// into 0, so only the constants and the quaternion arithmetic come from its nifti_clib.

#include "core/Error.h"
#include "core/Format.h"
#include "io/FormatRegistry.h"
#include "io/formats/NiftiLayout.h"
#include "io/support/DirectionCosines.h"
#include "io/support/FrameMetadata.h"
#include "io/support/PrivateFields.h"
#include "io/support/samples/ContiguousReader.h"

#include <QRegularExpression>
#include <QtEndian>

#include <nifti1_io.h>

#include <algorithm>
#include <cmath>

namespace raysum {
namespace {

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
    [[nodiscard]] bool hasWholeMagic() const { return !isAnalyze() && m_bytes[m_at.magic + 2] == (m_wide ? '2' : '1'); }
    [[nodiscard]] bool isAnalyze() const { return !hasMagic("n+") && !hasMagic("ni"); }

    [[nodiscard]] std::int64_t dim(int index) const {
        return m_wide ? read<std::int64_t>(m_at.dim, index) : read<std::int16_t>(m_at.dim, index);
    }
    [[nodiscard]] int datatype() const { return read<std::int16_t>(m_at.datatype); }
    [[nodiscard]] int intent() const {
        if (isAnalyze()) {
            return NIFTI_INTENT_NONE;
        }
        return m_wide ? read<std::int32_t>(504) : read<std::int16_t>(offsetof(nifti_1_header, intent_code));
    }
    [[nodiscard]] double pixdim(int index) const { return real(m_at.pixdim, index); }
    [[nodiscard]] Rescale rescale() const { return {real(m_at.slope, 0), real(m_at.slope, 1)}; }
    [[nodiscard]] bool hasQform() const { return code(0) > 0; }
    [[nodiscard]] bool hasSform() const { return code(1) > 0; }
    [[nodiscard]] bool sformIsOfScanner() const { return code(1) == NIFTI_XFORM_SCANNER_ANAT; }
    /// b, c and d, and then the offset.
    [[nodiscard]] double quaternion(int index) const { return real(m_at.quaternion, index); }
    [[nodiscard]] double sform(int row, int column) const { return real(m_at.sform, 4 * row + column); }

    /// Where the extensions start, if there are any in this file.
    [[nodiscard]] std::optional<std::size_t> extensionOffset() const {
        const bool flagged = holdsVoxels() && m_bytes.size() > m_at.size && m_bytes[m_at.size] != 0;
        return flagged ? std::optional(m_at.size + 4) : std::nullopt;
    }

    [[nodiscard]] int spaceUnit() const {
        return isAnalyze() ? NIFTI_UNITS_MM
                           : XYZT_TO_SPACE(m_wide ? read<std::int32_t>(m_at.units) : read<std::uint8_t>(m_at.units));
    }

    /// 0 unless the fourth dimension has a unit of time.
    [[nodiscard]] double timeStepS() const {
        const int unit = XYZT_TO_TIME(m_wide ? read<std::int32_t>(m_at.units) : read<std::uint8_t>(m_at.units));
        const double partOfSecond = unit == NIFTI_UNITS_MSEC ? 1e-3 : (unit == NIFTI_UNITS_USEC ? 1e-6 : 0);
        return isAnalyze() ? 0 : pixdim(4) * (unit == NIFTI_UNITS_SEC ? 1 : partOfSecond);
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
        : m_bytes(std::move(bytes)), m_at(wide ? nifti2Layout : nifti1Layout), m_wide(wide), m_order(order) {}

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
    NiftiLayout m_at;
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

/// An sform or a qform, turned from NIfTI's RAS to LPS.
struct NiftiTransform {
    PerAxis<Vec3> steps;
    Vec3 origin;
};

template <typename Matrix>
NiftiTransform transformInLps(const Matrix& element) {
    const auto column = [&](int index) { return Vec3{-element(0, index), -element(1, index), element(2, index)}; };
    return {{column(0), column(1), column(2)}, column(3)};
}

std::optional<NiftiTransform> sformOf(const NiftiFields& fields) {
    const NiftiTransform sform = transformInLps([&](int row, int column) { return fields.sform(row, column); });
    return fields.hasSform() && sliceFrame(sform.steps.x, sform.steps.y) ? std::optional(sform) : std::nullopt;
}

/// Its steps are unit vectors.
std::optional<NiftiTransform> qformOf(const NiftiFields& fields) {
    if (!fields.hasQform()) {
        return std::nullopt;
    }
    const auto part = [&](int index) { return static_cast<float>(fields.quaternion(index)); };
    const mat44 matrix =
        nifti_quatern_to_mat44(part(0), part(1), part(2), 0, 0, 0, 1, 1, 1, fields.pixdim(0) < 0 ? -1 : 1);
    return transformInLps(
        [&](int row, int column) { return column < 3 ? double{matrix.m[row][column]} : fields.quaternion(3 + row); });
}

bool isOrthogonal(const PerAxis<Vec3>& steps) {
    return std::ranges::all_of(allAxes, [&](Axis axis) {
        return std::abs(dot(normalized(steps[planeAxes(axis).u]), normalized(steps[planeAxes(axis).v]))) < 1e-4;
    });
}

/// Beyond the rounding of a quaternion in floats.
bool transformsDiffer(const NiftiTransform& sform, const NiftiTransform& qform) {
    return std::ranges::any_of(allAxes, [&](Axis axis) {
        return length(normalized(sform.steps[axis]) - qform.steps[axis]) > 1e-3 ||
               length(sform.origin - qform.origin) > 1e-2 * length(sform.steps[axis]);
    });
}

double millimetresPerUnit(int unit) {
    if (unit == NIFTI_UNITS_METER) {
        return 1000;
    }
    return unit == NIFTI_UNITS_MICRON ? 1e-3 : 1;
}

void readGeometry(const NiftiFields& fields, ImageInfo& header) {
    const double unitMm = millimetresPerUnit(fields.spaceUnit());
    const std::optional<NiftiTransform> sform = sformOf(fields);
    const std::optional<NiftiTransform> qform = qformOf(fields);
    bool disagree = false;
    for (const Axis axis : allAxes) {
        const int index = static_cast<int>(axis) + 1;
        const auto stated = index <= fields.dim(0) ? knownSpacing(unitMm * fields.pixdim(index)) : std::nullopt;
        const auto mapped = sform ? knownSpacing(unitMm * stepLength(sform->steps[axis])) : std::nullopt;
        const bool differs = stated && mapped && std::abs(*mapped / *stated - 1) > 1e-3;
        header.spacingMm[axis] = differs || !stated ? mapped : stated;
        disagree = disagree || differs;
    }
    // As in ITK, the qform overrules an sform into another space than the scanner's. Only an sform can hold a shear.
    const bool overruled = sform && qform && !fields.sformIsOfScanner() && !disagree && isOrthogonal(sform->steps) &&
                           transformsDiffer(*sform, *qform);
    if (const std::optional<NiftiTransform>& chosen = sform && !overruled ? sform : qform) {
        setAxisDirections(header, chosen->steps, unitMm * chosen->origin, true);
    }
    if (overruled) {
        header.warnings.emplace_back("its sform and its qform place it differently; the qform is used, as in ITK");
    }
    if (disagree) {
        header.warnings.emplace_back(
            "its sform and its pixdim give different voxel sizes; those of the sform are used");
    }
}

std::string extensionsOf(const Path& path, const NiftiFields& fields) {
    constexpr std::int64_t mostBytes = 256 << 20;
    const std::optional<std::size_t> offset = fields.extensionOffset();
    return offset ? readFilePrefix(path, std::min(fields.voxelOffset(), mostBytes)).bytes.erase(0, *offset) : "";
}

/// Each extension starts with its length and its code.
bool hasCiftiExtension(std::string_view extensions, std::endian order) {
    constexpr std::uint32_t ciftiCode = 32;
    const auto word = [&](std::size_t at) {
        return order == std::endian::little ? qFromLittleEndian<std::uint32_t>(&extensions[at])
                                            : qFromBigEndian<std::uint32_t>(&extensions[at]);
    };
    for (std::size_t at = 0; at + 8 <= extensions.size() && word(at) >= 8; at += word(at)) {
        if (word(at + 4) == ciftiCode) {
            return true;
        }
    }
    return false;
}

/// Other data borrow the container, and their dimensions are no axes in space.
void requireVolume(const NiftiFields& fields, std::string_view extensions) {
    const auto intentIn = [&](std::initializer_list<int> codes) {
        return std::ranges::count(codes, fields.intent()) > 0;
    };
    if (fields.intent() / 100 == 30 || hasCiftiExtension(extensions, fields.order())) {
        throw Error(
            "it is not a volume, but a CIFTI matrix; wb_command -cifti-separate takes out the voxels that it has");
    }
    // FreeSurfer folds the 163,842 vertices of its standard surface into these sizes, and gives -1 for other long rows.
    const bool foldedRow = (fields.dim(1) == 27307 && fields.dim(2) == 1 && fields.dim(3) == 6) ||
                           (fields.dim(1) == -1 && fields.dim(2) == 1 && fields.dim(3) == 1);
    if (foldedRow ||
        intentIn({NIFTI_INTENT_POINTSET, NIFTI_INTENT_TRIANGLE, NIFTI_INTENT_NODE_INDEX, NIFTI_INTENT_SHAPE})) {
        throw Error("it is not a volume, but the points, triangles or values of a surface");
    }
    if (intentIn({NIFTI_INTENT_FSL_CUBIC_SPLINE_COEFFICIENTS, NIFTI_INTENT_FSL_DCT_COEFFICIENTS,
                  NIFTI_INTENT_FSL_QUADRATIC_SPLINE_COEFFICIENTS, NIFTI_INTENT_FSL_TOPUP_CUBIC_SPLINE_COEFFICIENTS,
                  NIFTI_INTENT_FSL_TOPUP_QUADRATIC_SPLINE_COEFFICIENTS})) {
        throw Error("it is not a volume, but the coefficients of an FSL warp; fnirtfileutils makes a field of them");
    }
}

/// The lines of a comment extension, up to the zeros that pad it.
HeaderFields privateFieldsOf(const std::string& extensions) {
    HeaderFields found;
    const std::size_t start = std::min(extensions.find(privateFieldPrefix), extensions.size());
    for (const QString& line : QString::fromLatin1(extensions.c_str() + start).split('\n')) {
        if (line.startsWith(privateFieldPrefix)) {
            found.add(line.section('=', 0, 0), line.section('=', 1));
        }
    }
    return found;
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
    const FilePrefix start = header ? readFilePrefix(*header, nifti2Layout.size) : FilePrefix();
    return NiftiFields::recognise(start.bytes) ? std::optional(start) : std::nullopt;
}

bool isNifti(const FilePrefix& start) {
    if (headerBeside(start.path)) {
        return true;
    }
    const std::optional<NiftiFields> fields = NiftiFields::recognise(start.bytes);
    if (!fields) {
        return false;
    }
    // Without a magic string only the first number speaks for it, and any file may start with that.
    const QString name = QString::fromStdString(nameOf(start.path));
    return (fields->isWhole() && fields->hasWholeMagic()) || matches(name, R"(.*\.(nii|hdr)(\.gz)?)");
}

std::unique_ptr<ImageReader> openNifti(const Path& path, const SourceSettings& /*options*/,
                                       const Progress& /*progress*/) {
    const std::optional<FilePrefix> pairHeader = headerBeside(path);
    const std::optional<NiftiFields> fields =
        NiftiFields::recognise(pairHeader.value_or(readFilePrefix(path, nifti2Layout.size + 4)).bytes);
    if (!fields || !fields->isWhole()) {
        throw Error("it is truncated within its NIfTI header");
    }
    const std::string extensions = extensionsOf(path, *fields);
    requireVolume(*fields, extensions);
    const std::int64_t rank = fields->dim(0);
    if (rank < 2 || rank > 7) {
        throw Error(formatted("it is not a volume: its header gives the number of dimensions as {}", rank));
    }

    ImageInfo header{.size = {fields->dim(1), fields->dim(2), rank > 2 ? fields->dim(3) : 1}};
    ContiguousLayout layout = layoutOf(fields->datatype());
    layout.order = fields->order();
    std::vector<FrameDimension> frames;
    for (int index = 4; index <= rank; ++index) {
        // Old writers leave 0 in the dimensions that they do not use.
        layout.outerFrames = sizeProduct(layout.outerFrames, fields->dim(index) == 0 ? 1 : fields->dim(index));
        frames.push_back({fields->dim(index), index == 5});
    }
    setFrameDimensions(header, frames);
    if (rank > 3 && layout.outerFrames == fields->dim(4) * header.frameAxes.channelCount) {
        setTimeStep(header, fields->timeStepS(), "s");
    }
    const bool isVoxelFile = pairHeader || fields->holdsVoxels();
    layout.files = isVoxelFile ? std::vector<DataFile>{{path}} : dataFilesBeside(path, {withExtension(path, ".img")});
    layout.files.front().detached = !fields->holdsVoxels();
    layout.files.front().offset = fields->voxelOffset();

    if (const auto [slope, intercept] = fields->rescale(); std::isnormal(slope) && !layout.color) {
        header.rescale = {slope, std::isfinite(intercept) ? intercept : 0};
    }
    readGeometry(*fields, header);
    readPrivateFields(privateFieldsOf(extensions), header);
    return openContiguous(std::move(header), std::move(layout));
}

} // namespace

Format niftiFormat() {
    return {"NIfTI", {"*.nii", "*.nii.gz", "*.hdr", "*.img"}, isNifti, openNifti};
}

} // namespace raysum
