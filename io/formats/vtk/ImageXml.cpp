// VTK's XML image data (.vti), through VTK's own reader, which can unpack just the slices that are asked for.

#include "core/Error.h"
#include "io/FormatRegistry.h"
#include "io/formats/vtk/Arrays.h"
#include "io/formats/vtk/VtiValidator.h"
#include "io/support/DirectionCosines.h"
#include "io/support/FrameMetadata.h"
#include "io/support/samples/ContiguousReader.h"

#include <QRegularExpression>

#include <vtkCellData.h>
#include <vtkDataArray.h>
#include <vtkDataArraySelection.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkMatrix3x3.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkXMLImageDataReader.h>

#include <algorithm>
#include <mutex>

namespace raysum {
namespace {

/// Keeps VTK's complaints off standard error. Its decoders cannot be silenced one by one, and the switch is global.
class VtkErrorCapture {
public:
    VtkErrorCapture() : m_lock(mutex()), m_before(vtkObject::GetGlobalWarningDisplay()) {
        vtkObject::GlobalWarningDisplayOff();
    }
    ~VtkErrorCapture() { vtkObject::SetGlobalWarningDisplay(m_before); }
    VtkErrorCapture(const VtkErrorCapture&) = delete;
    VtkErrorCapture& operator=(const VtkErrorCapture&) = delete;

private:
    static std::mutex& mutex() {
        static std::mutex shared;
        return shared;
    }

    std::scoped_lock<std::mutex> m_lock;
    vtkTypeBool m_before;
};

struct ArrayPlace {
    std::string name;
    bool onCells = false;
};

class ImageFile {
public:
    explicit ImageFile(const Path& path) {
        const VtkErrorCapture silence;
        m_reader->SetFileName(reinterpret_cast<const char*>(path.u8string().c_str()));
        m_reader->UpdateInformation();
        vtkInformation* information = m_reader->GetOutputInformation(0);
        if (information->Has(vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT()) == 0) {
            throw Error("it is truncated, or its XML is damaged");
        }
        information->Get(vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT(), m_extent.data());
    }

    [[nodiscard]] Size3 points() const {
        const auto count = [&](int at) { return std::int64_t{m_extent.at(at + 1)} - m_extent.at(at) + 1; };
        return {count(0), count(2), count(4)};
    }

    /// Once anything has been read.
    [[nodiscard]] VtkGrid grid() const {
        vtkImageData& image = *m_reader->GetOutput();
        const auto vectorAt = [](const double* first, std::ptrdiff_t stride) {
            return Vec3{first[0], first[stride], first[2 * stride]};
        };
        const double* matrix = image.GetDirectionMatrix()->GetData();
        return {.points = points(),
                .origin = vectorAt(image.GetOrigin(), 1),
                .spacing = vectorAt(image.GetSpacing(), 1),
                .direction = {vectorAt(matrix, 3), vectorAt(matrix + 1, 3), vectorAt(matrix + 2, 3)},
                .extentStart = {m_extent[0], m_extent[2], m_extent[4]}};
    }

    void keepOnly(const ArrayPlace& array) {
        m_reader->GetPointDataArraySelection()->DisableAllArrays();
        m_reader->GetCellDataArraySelection()->DisableAllArrays();
        (array.onCells ? m_reader->GetCellDataArraySelection() : m_reader->GetPointDataArraySelection())
            ->EnableArray(array.name.c_str());
    }

    /// The layers of points from `first` to `last`, both included.
    vtkImageData& read(std::int64_t first, std::int64_t last) {
        const VtkErrorCapture silence;
        std::array<int, 6> extent = m_extent;
        extent[4] = static_cast<int>(m_extent[4] + first);
        extent[5] = static_cast<int>(std::min<std::int64_t>(m_extent[4] + last, m_extent[5]));
        // Otherwise a range within the last one is not read again.
        m_reader->GetOutput()->Initialize();
        const bool updated = m_reader->vtkAlgorithm::UpdateExtent(extent.data()) != 0;
        // The reader answers a failure with an empty image.
        if (!updated || !std::equal(extent.begin(), extent.end(), m_reader->GetOutput()->GetExtent())) {
            throw Error("it is truncated, or its values are damaged");
        }
        return *m_reader->GetOutput();
    }

private:
    vtkNew<vtkXMLImageDataReader> m_reader;
    std::array<int, 6> m_extent{};
};

vtkDataSetAttributes& attributes(vtkImageData& image, bool onCells) {
    return *image.GetAttributes(onCells ? vtkDataObject::CELL : vtkDataObject::POINT);
}

SampleType sampleOf(vtkDataArray& array) {
    using enum SampleType::Kind;
    const bool isFloat = array.GetDataType() == VTK_FLOAT || array.GetDataType() == VTK_DOUBLE;
    return {isFloat ? Float : (array.GetDataTypeMin() < 0 ? Signed : Unsigned), array.GetDataTypeSize()};
}

class VtiReader final : public ImageReader {
public:
    VtiReader(ImageInfo header, std::unique_ptr<ImageFile> file, ArrayPlace array, bool isColor)
        : ImageReader(std::move(header)), m_file(std::move(file)), m_array(std::move(array)), m_isColor(isColor) {}

    void readSlices(Frame frame, IndexRange slices, std::byte* voxels) override {
        vtkImageData& image = m_file->read(slices.begin, m_array.onCells ? slices.end : slices.end - 1);
        vtkDataArray* array = attributes(image, m_array.onCells).GetArray(m_array.name.c_str());
        if (array == nullptr || array->GetNumberOfTuples() != slices.count() * header().size.x * header().size.y) {
            throw Error("its values are damaged");
        }
        const std::span target(voxels, slices.count() * header().bytesPerSlice());
        const Components interleaved{.pixelStep = array->GetNumberOfComponents()};
        const std::span samples(static_cast<std::byte*>(array->GetVoidPointer(0)),
                                target.size() * interleaved.pixelStep);
        decodeSamples(samples, sampleOf(*array), std::endian::native);
        if (m_isColor) {
            copyColor(samples.data(), header().type, interleaved, frame.color, target);
        } else {
            copyComponent(samples.data(), header().type, interleaved, frame.index, target);
        }
    }

private:
    std::unique_ptr<ImageFile> m_file;
    ArrayPlace m_array;
    bool m_isColor;
};

/// The arrays of numbers; those that the file marks as its scalars come first.
std::vector<ArrayPlace> arraysOf(vtkImageData& image) {
    std::vector<ArrayPlace> arrays;
    for (const bool onCells : {true, false}) {
        vtkDataSetAttributes& data = attributes(image, onCells);
        for (int index = 0; index < data.GetNumberOfArrays(); ++index) {
            vtkDataArray* array = data.GetArray(index);
            if (array != nullptr && array->GetName() != nullptr && array->GetDataType() != VTK_BIT) {
                arrays.insert(array == data.GetScalars() ? arrays.begin() : arrays.end(), {array->GetName(), onCells});
            }
        }
    }
    return arrays;
}

QString dataSetKind(const FilePrefix& start) {
    static const QRegularExpression root(R"(^[^<]{0,16}(?:<[?!][^>]*>\s*)*<VTKFile\s[^>]*(?<!\w)type\s*=\s*["'](\w+))");
    return root.match(QString::fromLatin1(start.bytes)).captured(1);
}

/// VTK's reader overlooks an early end within the last block of appended values.
bool hasClosingTag(const Path& path) {
    std::string tail(std::min<std::uintmax_t>(file_size(path), 4096), '\0');
    openForReading(path)->seekg(-std::ssize(tail), std::ios::end).read(tail.data(), std::ssize(tail));
    return tail.find("</VTKFile") != std::string::npos;
}

bool isVti(const FilePrefix& start) {
    return !dataSetKind(start).isEmpty();
}

std::unique_ptr<ImageReader> openVti(const Path& path, const SourceSettings& options, const Progress& /*progress*/) {
    const FilePrefix start = readFilePrefix(path, 1U << 14U);
    if (const QString kind = dataSetKind(start); kind != "ImageData") {
        refuseDataSet(kind);
    }
    requireOnDisk(path);
    if (start.gzipped) {
        throw Error("a .vti file must be unpacked before it is opened");
    }
    if (!hasClosingTag(path)) {
        throw Error("it is truncated: its XML has no end");
    }
    validateVti(path);
    auto file = std::make_unique<ImageFile>(path);
    const Size3 points = file->points();
    const Size3 cells = cellsBetween(points);
    sizeProduct(sizeProduct(cells.x, cells.y), cells.z);

    // The last slice shows what the arrays are, and that none is cut short.
    vtkImageData& image = file->read(cells.z - 1, cells.z);
    const std::vector<ArrayPlace> arrays = arraysOf(image);
    QStringList names;
    for (const ArrayPlace& array : arrays) {
        names << QString::fromStdString(array.name);
    }
    ImageInfo header;
    const ArrayPlace& chosen = arrays.at(chooseArray(names, options.dataset, header));
    vtkDataArray& array = *attributes(image, chosen.onCells).GetArray(chosen.name.c_str());
    const int components = array.GetNumberOfComponents();
    header.size = chosen.onCells ? cells : points;
    header.type = sampleOf(array).voxelType();
    for (const Axis axis : allAxes) {
        header.spacingMm[axis] = start.bytes.find("Spacing") == std::string::npos
                                     ? std::nullopt
                                     : knownSpacing(image.GetSpacing()[static_cast<int>(axis)]);
    }
    if (start.bytes.find("Origin") != std::string::npos) {
        setGridPosition(header, file->grid(), chosen.onCells);
    }
    const bool isColor = header.type == ScalarType::UInt8 && (components == 3 || components == 4);
    header.frameCount = isColor ? 1 : components;
    header.frameAxes.channelCount = header.frameCount;
    if (isColor) {
        markAsColor(header);
    }
    file->keepOnly(chosen);
    return std::make_unique<VtiReader>(std::move(header), std::move(file), chosen, isColor);
}

} // namespace

Format vtkImageFormat() {
    return {.name = "VTK XML", .filePatterns = {"*.vti"}, .recognises = isVti, .open = openVti, .hasDatasets = true};
}

} // namespace raysum
