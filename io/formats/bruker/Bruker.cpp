// Bruker ParaVision: bare values in 2dseq, which visu_pars describes. ITK's reader crashes on a damaged visu_pars.
// ParaVision calls each stored image a frame, whether it is a slice or a volume; here that is an image.

#include "core/Error.h"
#include "core/Format.h"
#include "io/FormatRegistry.h"
#include "io/formats/bruker/Parameters.h"
#include "io/formats/tiff/Tiff.h"
#include "io/support/DirectionCosines.h"
#include "io/support/TextHeader.h"
#include "io/support/samples/ContiguousReader.h"

#include <QRegularExpression>

#include <algorithm>

namespace raysum::bruker {
namespace {

/// How the images are ordered, from fastest to slowest.
struct ImageOrder {
    std::int64_t inner = 1;
    std::int64_t slices = 1;
    std::int64_t outer = 1;
    bool areVolumes = false;
    bool reversed = false; ///< The slices of each volume are stored from the last to the first.

    [[nodiscard]] std::int64_t count() const { return sizeProduct(sizeProduct(inner, slices), outer); }

    [[nodiscard]] std::int64_t imageOf(int frame, std::int64_t z) const {
        return areVolumes ? frame : (frame / inner * slices + z) * inner + frame % inner;
    }
};

ImageOrder readOrder(const Parameters& visu) {
    const std::int64_t rank = visu.sizes("VisuCoreDim", 1).front();
    if (rank < 2 || rank > 3 || !matches(visu.text("VisuCoreDimDesc"), "(spatial ?)*")) {
        throw Error("it is not a volume, but Bruker spectra or profiles");
    }
    if (std::ranges::any_of(visu.numbers("VisuCoreTransposition"), [](double axis) { return axis != 0; })) {
        throw Error("its images are stored transposed, which is not read; export it as DICOM from ParaVision");
    }
    const std::int64_t count = visu.sizes("VisuCoreFrameCount", 1).front();
    const bool reversed = visu.text("VisuCoreDiskSliceOrder") == "disk_reverse_slice_order";
    if (rank == 3) {
        return {.outer = count, .areVolumes = true, .reversed = reversed};
    }
    if (visu.text("VisuFGOrderDesc").isEmpty()) {
        return {.slices = count, .reversed = reversed};
    }
    static const QRegularExpression group(R"(\( ?(\d+) ?, ?<(FG_\w+)>)");
    ImageOrder order{.reversed = reversed};
    std::int64_t* side = &order.inner;
    for (const QRegularExpressionMatch& found : group.globalMatch(visu.text("VisuFGOrderDesc"))) {
        if (found.captured(2) == "FG_SLICE") {
            order.slices = found.captured(1).toLongLong();
            side = &order.outer;
        } else {
            *side = sizeProduct(*side, found.captured(1).toLongLong());
        }
    }
    if (order.count() != count) {
        Parameters::refuse("VisuFGOrderDesc");
    }
    return order;
}

/// Those of the first frame's slices. Empty unless there is one for each image or for each slice.
std::vector<Vec3> readCorners(const Parameters& visu, const ImageOrder& order) {
    const std::vector<double> values = visu.numbers("VisuCorePosition");
    const std::int64_t count = std::ssize(values) / 3;
    std::vector<Vec3> vectors;
    const bool fits = count == order.count() || count == order.slices || (order.slices == 1 && count > 0);
    for (std::int64_t z = 0; fits && z < order.slices; ++z) {
        const double* first = &values[(count == order.count() ? z * order.inner : z) * 3];
        vectors.push_back({first[0], first[1], first[2]});
    }
    return vectors;
}

/// The corners of the slices in `axes`, from the first; z is turned to where they run. Empty if they form no stack.
std::vector<Vec3> stackOffsets(const std::vector<Vec3>& corners, PerAxis<Vec3>& axes) {
    if (dot(corners.back() - corners.front(), axes.z) < 0) {
        axes.z = -1 * axes.z;
    }
    std::vector<Vec3> offsets;
    for (const Vec3& corner : corners) {
        offsets.push_back(inFrame(axes, corner - corners.front()));
        if (offsets.size() > 1 && !knownSpacing(std::max(0.0, offsets.back().z - offsets[offsets.size() - 2].z))) {
            return {};
        }
    }
    return offsets;
}

/// Positions are those of the outer corner of a volume, or of a slice's middle plane, in DICOM's patient space.
void readPosition(const Parameters& visu, const ImageOrder& order, ImageInfo& header) {
    const std::vector<double> matrices = visu.numbers("VisuCoreOrientation");
    const std::vector<Vec3> corners = readCorners(visu, order);
    if (matrices.size() < 9 || corners.empty()) {
        return;
    }
    PerAxis<Vec3> axes{{matrices[0], matrices[1], matrices[2]},
                       {matrices[3], matrices[4], matrices[5]},
                       {matrices[6], matrices[7], matrices[8]}};
    bool parallel = true;
    for (std::size_t index = 0; index < matrices.size(); ++index) {
        parallel = parallel && std::abs(matrices[index] - matrices[index % 9]) < 1e-3;
    }
    const std::vector<Vec3> offsets = stackOffsets(corners, axes);
    if (!parallel || offsets.empty()) {
        header.warnings.emplace_back("its images form no single stack, so their position is unknown");
        return;
    }
    const auto half = [&](Axis axis) { return 0.5 * header.spacingMm[axis].value_or(NAN) * axes[axis]; };
    // Which end the positions of reversed slices start at is not documented.
    if (order.areVolumes || !order.reversed) {
        const Vec3 inPlaneMm = corners.front() + half(Axis::X) + half(Axis::Y);
        setAxisDirections(header, axes, order.areVolumes ? inPlaneMm + half(Axis::Z) : inPlaneMm, true);
    }
    if (offsets.size() > 1) {
        header.spacingMm.z = offsets.back().z / static_cast<double>(offsets.size() - 1);
        header.slicePositionMm = [offsets](std::int64_t slice) { return offsets[slice]; };
    }
}

ImageInfo readGrid(const Parameters& visu, const ImageOrder& order) {
    const std::vector<std::int64_t> sizes = visu.sizes("VisuCoreSize", order.areVolumes ? 3 : 2);
    ImageInfo header{.size = {sizes[0], sizes[1], order.areVolumes ? sizes[2] : order.slices}, .hounsfield = false};
    const std::vector<double> extentsMm = visu.numbers("VisuCoreExtent");
    if (extentsMm.size() != sizes.size() || !matches(visu.text("VisuCoreUnits"), "(<mm> ?)*")) {
        return header;
    }
    for (std::size_t index = 0; index < sizes.size(); ++index) {
        header.spacingMm[allAxes.at(index)] = knownSpacing(extentsMm[index] / static_cast<double>(sizes[index]));
    }
    if (const std::vector<double> thicknessMm = visu.numbers("VisuCoreFrameThickness");
        !order.areVolumes && order.slices == 1 && !thicknessMm.empty()) {
        header.spacingMm.z = knownSpacing(thicknessMm.front());
    }
    readPosition(visu, order, header);
    return header;
}

SampleType readSampleType(const Parameters& visu) {
    using enum SampleType::Kind;
    const QMap<QString, SampleType> types{{"_8BIT_UNSGN_INT", {Unsigned, 1}},
                                          {"_8BIT_SGN_INT", {Signed, 1}},
                                          {"_16BIT_SGN_INT", {Signed, 2}},
                                          {"_32BIT_SGN_INT", {Signed, 4}},
                                          {"_32BIT_FLOAT", {Float, 4}}};
    if (!types.contains(visu.text("VisuCoreWordType"))) {
        Parameters::refuse("VisuCoreWordType");
    }
    return types[visu.text("VisuCoreWordType")];
}

/// One for each image, or one for all.
std::vector<Rescale> readRescales(const Parameters& visu, std::size_t imageCount) {
    const auto read = [&](const char* name, double fallback) {
        std::vector<double> values = visu.numbers(name);
        if (values.size() > 1 && values.size() != imageCount) {
            Parameters::refuse(name);
        }
        return values.empty() ? std::vector{fallback} : values;
    };
    const std::vector<double> slopes = read("VisuCoreDataSlope", 1);
    const std::vector<double> offsets = read("VisuCoreDataOffs", 0);
    std::vector<Rescale> rescales;
    for (std::size_t image = 0; image < std::max(slopes.size(), offsets.size()); ++image) {
        rescales.push_back({slopes[image % slopes.size()], offsets[image % offsets.size()]});
    }
    if (std::ranges::count(rescales, rescales.front()) == std::ssize(rescales)) {
        rescales.resize(1);
    }
    return rescales;
}

/// Real values as floats, for images with scales of their own or reversed slices.
class RealValueReader final : public ImageReader {
public:
    RealValueReader(std::unique_ptr<ImageReader> stored, ImageOrder order, std::vector<Rescale> rescales)
        : ImageReader(asFloats(stored->header())), m_stored(std::move(stored)), m_order(order),
          m_rescales(std::move(rescales)) {}

    void readSlices(Frame frame, IndexRange slices, std::byte* voxels) override {
        Array slice({header().size.y, header().size.x}, m_stored->header().type);
        auto* next = reinterpret_cast<float*>(voxels);
        for (std::int64_t z = slices.begin; z < slices.end; ++z) {
            const std::int64_t storedZ = m_order.areVolumes && m_order.reversed ? header().size.z - 1 - z : z;
            m_stored->readSlices(frame, {storedZ, storedZ + 1}, slice.bytes());
            const Rescale rescale = m_rescales[m_order.imageOf(frame.index, z) % std::ssize(m_rescales)];
            visitVoxelType(slice.type(), [&]<typename T>(T) {
                const auto* values = reinterpret_cast<const T*>(slice.bytes());
                next = std::transform(values, values + slice.count(), next, [&](T value) {
                    return static_cast<float>(rescale.slope * value + rescale.intercept);
                });
            });
        }
    }

private:
    static ImageInfo asFloats(ImageInfo header) {
        header.type = ScalarType::Float32;
        header.rescale = {};
        return header;
    }

    std::unique_ptr<ImageReader> m_stored;
    ImageOrder m_order;
    std::vector<Rescale> m_rescales;
};

std::unique_ptr<ImageReader> openImages(const Path& path, int seriesCount) {
    const Path description = path.parent_path() / "visu_pars";
    if (!isRegularFile(description)) {
        throw Error("it is a Bruker image, but the file visu_pars that describes it is not beside it");
    }
    const Parameters visu(description);
    const ImageOrder order = readOrder(visu);
    std::vector<Rescale> rescales = readRescales(visu, order.count());
    ImageInfo header = readGrid(visu, order);
    header.rescale = rescales.front();
    header.seriesCount = seriesCount;
    header.files = {description};
    const QString byteOrder = visu.text("VisuCoreByteOrder");
    if (byteOrder != "littleEndian" && byteOrder != "bigEndian") {
        Parameters::refuse("VisuCoreByteOrder");
    }
    auto stored =
        openContiguous(std::move(header), {.sample = readSampleType(visu),
                                           .order = byteOrder == "bigEndian" ? std::endian::big : std::endian::little,
                                           .innerFrames = order.inner,
                                           .outerFrames = order.outer,
                                           .files = {{.path = path, .detached = true}}});
    if (rescales.size() == 1 && rescales.front().slope != 0 && !(order.areVolumes && order.reversed)) {
        return stored;
    }
    return std::make_unique<RealValueReader>(std::move(stored), order, std::move(rescales));
}

std::unique_ptr<ImageReader> open(const Path& path, const SourceSettings& options, const Progress& /*progress*/) {
    tiff::requireSeries(options.series, 1);
    return openImages(path, 1);
}

/// The folder of a reconstruction, or that of a scan, whose reconstructions are its series.
std::unique_ptr<ImageReader> openFolder(const Path& folder, const SourceSettings& options,
                                        const Progress& /*progress*/) {
    std::vector<Path> folders = folderEntries(folder / "pdata");
    sortNaturally(folders);
    folders.push_back(folder);
    std::erase_if(folders, [](const Path& each) { return !isRegularFile(each / "2dseq"); });
    if (folders.empty()) {
        return nullptr;
    }
    tiff::requireSeries(options.series, std::ssize(folders));
    auto reader = openImages(folders.at(options.series.value_or(0)) / "2dseq", static_cast<int>(folders.size()));
    if (!options.series && folders.size() > 1) {
        reader->warn(
            formatted("the first of its {} reconstructions was opened; --series picks another", folders.size()));
    }
    return reader;
}

} // namespace
} // namespace raysum::bruker

namespace raysum {

Format brukerFormat() {
    return {"Bruker",
            {"2dseq"},
            [](const FilePrefix& start) { return start.path.filename() == "2dseq"; },
            bruker::open,
            bruker::openFolder};
}

} // namespace raysum
