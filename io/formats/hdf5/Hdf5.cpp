// HDF5, and with it NeXus, NetCDF-4, MATLAB 7.3 and Imaris files. The format says nothing of volumes, so geometry
// comes from the attributes that common writers use.

#include "core/Error.h"
#include "core/Format.h"
#include "core/NumberText.h"
#include "io/FormatRegistry.h"
#include "io/formats/hdf5/Hdf5File.h"
#include "io/support/ArrayAxes.h"
#include "io/support/DirectionCosines.h"
#include "io/support/MessageText.h"
#include "io/support/samples/Samples.h"

#include <hdf5.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace raysum::hdf5 {
namespace {

ScalarType voxelTypeOf(const Handle& dataset) {
    using enum SampleType::Kind;
    Handle type(H5Dget_type(dataset.id()));
    // That is how h5py stores booleans.
    if (H5Tget_class(type.id()) == H5T_ENUM) {
        type = Handle(H5Tget_super(type.id()));
    }
    const int bytes = static_cast<int>(std::bit_ceil(std::min<std::size_t>(H5Tget_size(type.id()), 8)));
    if (H5Tget_class(type.id()) == H5T_FLOAT) {
        return bytes > 4 ? ScalarType::Float64 : ScalarType::Float32;
    }
    return SampleType{H5Tget_sign(type.id()) == H5T_SGN_NONE ? Unsigned : Signed, bytes}.voxelType();
}

hid_t nativeType(ScalarType type) {
    const std::array types{H5T_NATIVE_UINT8,  H5T_NATIVE_INT8,  H5T_NATIVE_UINT16, H5T_NATIVE_INT16,
                           H5T_NATIVE_UINT32, H5T_NATIVE_INT32, H5T_NATIVE_FLOAT,  H5T_NATIVE_DOUBLE};
    return types.at(static_cast<std::size_t>(type));
}

void requireFilters(const Handle& creation) {
    for (int index = 0; index < H5Pget_nfilters(creation.id()); ++index) {
        std::array<char, 64> name{};
        const H5Z_filter_t filter =
            H5Pget_filter2(creation.id(), index, nullptr, nullptr, nullptr, name.size() - 1, name.data(), nullptr);
        if (H5Zfilter_avail(filter) <= 0) {
            throw Error(formatted("it is compressed with the filter {} (number {}), which is not installed; set "
                                  "HDF5_PLUGIN_PATH to a folder that has it, or save the data with gzip",
                                  quoted(QString::fromUtf8(name.data()).section(';', 0, 0)), filter));
        }
    }
}

/// Returns the size of a cache for the chunks that one slice touches, so that slabs do not unpack them again.
/// Where that would take too much memory, the header asks for slabs as deep as a chunk instead.
std::size_t planChunks(const Handle& dataset, const Handle& creation, const ArrayAxes& axes, ImageInfo& header) {
    constexpr double most = 128 << 20;
    std::array<hsize_t, H5S_MAX_RANK> chunk{};
    if (H5Pget_layout(creation.id()) != H5D_CHUNKED || H5Pget_nfilters(creation.id()) == 0) {
        return 0;
    }
    check(H5Pget_chunk(creation.id(), chunk.size(), chunk.data()));
    auto bytes = static_cast<double>(H5Tget_size(Handle(H5Dget_type(dataset.id())).id()));
    for (std::size_t index = 0; index < axes.shape().size(); ++index) {
        const auto side = static_cast<double>(chunk.at(index));
        bytes *=
            side * (index >= *axes.dimension(Axis::Y) ? std::ceil(static_cast<double>(axes.shape()[index]) / side) : 1);
    }
    if (bytes <= most) {
        return static_cast<std::size_t>(bytes);
    }
    if (const std::optional<std::size_t> z = axes.dimension(Axis::Z); z && axes.channels() == 1) {
        header.slicesPerRead = static_cast<std::int64_t>(chunk.at(*z));
    }
    return 0;
}

class DatasetReader final : public ImageReader {
public:
    DatasetReader(ImageInfo header, Handle dataset, ArrayAxes axes)
        : ImageReader(std::move(header)), m_dataset(std::move(dataset)), m_axes(std::move(axes)) {}

    void readSlices(int frame, IndexRange slices, std::byte* voxels) override {
        silenceLibrary();
        const std::int64_t channels = m_axes.channels();
        if (channels == 1) {
            readVolume(frame, slices, voxels);
            return;
        }
        Array pixels({slices.count(), header().size.y, header().size.x, channels}, header().type);
        const std::span target(voxels, slices.count() * header().bytesPerSlice());
        if (m_axes.isColor(header().type)) {
            readVolume(frame, slices, pixels.bytes());
            copyLuminance(pixels.bytes(), header().type, {.pixelStep = channels}, target);
        } else {
            readVolume(frame / channels, slices, pixels.bytes());
            copyComponent(pixels.bytes(), header().type, {.pixelStep = channels}, frame % channels, target);
        }
    }

private:
    void readVolume(std::int64_t volume, IndexRange slices, std::byte* pixels) const {
        const Shape first = m_axes.startOf(volume);
        std::vector<hsize_t> start(first.begin(), first.end());
        std::vector<hsize_t> count(start.size(), 1);
        count.back() = m_axes.channels();
        count[*m_axes.dimension(Axis::X)] = header().size.x;
        count[*m_axes.dimension(Axis::Y)] = header().size.y;
        if (const std::optional<std::size_t> z = m_axes.dimension(Axis::Z)) {
            start[*z] = slices.begin;
            count[*z] = slices.count();
        }
        const Handle inFile(H5Dget_space(m_dataset.id()));
        const Handle inMemory(H5Screate_simple(static_cast<int>(count.size()), count.data(), nullptr));
        check(H5Sselect_hyperslab(inFile.id(), H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr));
        check(H5Dread(m_dataset.id(), nativeType(header().type), inMemory.id(), inFile.id(), H5P_DEFAULT, pixels));
    }

    Handle m_dataset; ///< Keeps the file open.
    ArrayAxes m_axes;
};

/// Imaris pads its datasets to whole chunks, and notes the true size and the extent as text.
void readImarisGeometry(const Hdf5File& file, const std::string& path, ImageInfo& header) {
    const std::string image = "/DataSetInfo/Image";
    const std::string channel = path.substr(0, path.rfind('/'));
    const auto number = [&](const std::string& object, const std::string& name) {
        return parseFiniteNumber(QString::fromStdString(file.text(object, name)).trimmed().toStdString());
    };
    const QString unit = QString::fromStdString(file.text(image, "Unit"));
    const std::optional<double> unitMm = millimetresPer(unit.isEmpty() ? "um" : unit);
    Vec3 originMm{NAN, NAN, NAN};
    for (const Axis axis : allAxes) {
        const int index = static_cast<int>(axis);
        const double size = number(channel, formatted("ImageSize{}", static_cast<char>('X' + index))).value_or(0);
        if (size >= 1 && size <= static_cast<double>(header.size[axis])) {
            header.size[axis] = static_cast<std::int64_t>(size);
        }
        const std::optional<double> low = number(image, formatted("ExtMin{}", index));
        const std::optional<double> high = number(image, formatted("ExtMax{}", index));
        if (low && high && unitMm) {
            header.spacingMm[axis] = knownSpacing(*unitMm * (*high - *low) / static_cast<double>(header.size[axis]));
            originMm[axis] = *high > *low ? *unitMm * *low + header.spacingMm[axis].value_or(NAN) / 2 : NAN;
        }
    }
    setPosition(header, originMm);
}

void readItkGeometry(const Hdf5File& file, const std::string& image, ImageInfo& header) {
    const std::vector<double> spacingMm = file.values(image + "/Spacing");
    for (std::size_t index = 0; index < std::min(spacingMm.size(), allAxes.size()); ++index) {
        header.spacingMm[allAxes.at(index)] = knownSpacing(spacingMm[index]);
    }
    const std::vector<double> originMm = file.values(image + "/Origin");
    const std::vector<double> matrix = file.values(image + "/Directions");
    const std::size_t rank = originMm.size();
    if (rank >= 3 && matrix.size() == rank * rank) {
        const auto vectorAt = [](const std::vector<double>& numbers, std::size_t first) {
            return Vec3{numbers[first], numbers[first + 1], numbers[first + 2]};
        };
        setPosition(header, vectorAt(originMm, 0),
                    {vectorAt(matrix, 0), vectorAt(matrix, rank), vectorAt(matrix, 2 * rank)});
    }
}

ImageInfo describe(const Hdf5File& file, const Dataset& dataset) {
    ImageInfo header = ArrayAxes(dataset.shape).header();
    // Fiji and ilastik list z first.
    const std::vector<double> micrometres = file.numbers(dataset.path, "element_size_um");
    for (std::size_t index = 0; index < micrometres.size() && micrometres.size() <= 3; ++index) {
        header.spacingMm[allAxes.at(index)] = knownSpacing(1e-3 * micrometres[micrometres.size() - 1 - index]);
    }
    if (dataset.path.starts_with("/DataSet/ResolutionLevel")) {
        readImarisGeometry(file, dataset.path, header);
    }
    if (dataset.path.starts_with("/ITKImage/") && dataset.path.ends_with("/VoxelData")) {
        readItkGeometry(file, dataset.path.substr(0, dataset.path.rfind('/')), header);
    }
    if (dataset.path.starts_with("/minc-2.0/")) {
        header.warnings.emplace_back("MINC's scale and geometry are not applied: the values are those stored");
    }
    const auto numberOr = [&](const std::string& name, double fallback) {
        const std::vector<double> values = file.numbers(dataset.path, name);
        return values.size() == 1 && std::isnormal(values.front()) ? values.front() : fallback;
    };
    header.rescale = {numberOr("scale_factor", 1), numberOr("add_offset", 0)};
    return header;
}

std::unique_ptr<ImageReader> openDataset(const Hdf5File& file, const Dataset& dataset, ImageInfo header) {
    const ArrayAxes axes(dataset.shape);
    std::size_t cacheBytes = 0;
    // A dataset that is still open would keep its small cache.
    {
        const Handle opened = file.open(dataset);
        const Handle creation(H5Dget_create_plist(opened.id()));
        requireFilters(creation);
        if (H5Dget_storage_size(opened.id()) == 0) {
            throw Error(formatted("no values were ever written to {}", quoted(QString::fromStdString(dataset.path))));
        }
        header.type = voxelTypeOf(opened);
        cacheBytes = planChunks(opened, creation, axes, header);
    }
    const bool isColor = axes.isColor(header.type);
    header.frameCount = static_cast<int>(
        std::min<std::int64_t>(axes.volumeCount() * (isColor ? 1 : axes.channels()), std::numeric_limits<int>::max()));
    if (isColor) {
        header.warnings.emplace_back(luminanceNote);
    }
    return std::make_unique<DatasetReader>(std::move(header), file.open(dataset, cacheBytes), axes);
}

/// The datasets that are volumes, or else those that are images; the largest first.
std::vector<Dataset> candidatesAmong(std::vector<Dataset> datasets) {
    const auto extent = [](const Dataset& dataset) {
        return std::min<std::int64_t>(3,
                                      std::ranges::count_if(dataset.shape, [](std::int64_t size) { return size > 1; }));
    };
    const auto values = [](const Dataset& dataset) {
        return std::accumulate(dataset.shape.begin(), dataset.shape.end(), 1.0, std::multiplies<>());
    };
    std::erase_if(datasets, [](const Dataset& dataset) {
        return dataset.path.starts_with("/ITKImage/") && !dataset.path.ends_with("/VoxelData");
    });
    std::erase_if(datasets, [&](const Dataset& dataset) { return dataset.shape.size() < 2 || values(dataset) < 1; });
    const std::int64_t most = datasets.empty() ? 0 : extent(std::ranges::max(datasets, {}, extent));
    std::erase_if(datasets, [&](const Dataset& dataset) { return extent(dataset) < most; });
    std::ranges::stable_sort(datasets, std::greater(), values);
    return datasets;
}

bool recognises(const FilePrefix& start) {
    // A block for the user, such as MATLAB's note, may come first.
    for (std::size_t at = 0; at < start.bytes.size(); at = std::max<std::size_t>(512, 2 * at)) {
        if (start.bytes.compare(at, 8, "\x89HDF\r\n\x1a\n") == 0) {
            return true;
        }
    }
    return false;
}

std::unique_ptr<ImageReader> open(const Path& path, const SourceSettings& options, const Progress& /*progress*/) {
    if (isGzipFile(path)) {
        throw Error("an HDF5 file must be unpacked before it is opened");
    }
    requireOnDisk(path);
    const Hdf5File file(path);
    const Hdf5File::Contents contents = file.contents();
    const std::vector<Dataset> candidates = candidatesAmong(contents.datasets);
    QStringList names;
    for (const Dataset& candidate : candidates) {
        names << QString::fromStdString(candidate.path);
    }
    const std::string elsewhere =
        formatted("values that lie in other files are not read: {}", quotedList(contents.elsewhere));
    if (options.dataset.empty() && candidates.empty()) {
        throw Error(contents.elsewhere.isEmpty() ? "it holds no dataset of numbers with two dimensions or more"
                                                 : elsewhere);
    }
    const std::optional<Dataset> dataset = options.dataset.empty() ? candidates.front() : file.find(options.dataset);
    if (!dataset) {
        throw Error(formatted("there is no --dataset {}: it holds {}", options.dataset,
                              names.isEmpty() ? "no volume" : quotedList(names)));
    }

    ImageInfo header = describe(file, *dataset);
    header.seriesCount = std::max(1, static_cast<int>(candidates.size()));
    if (options.dataset.empty() && names.size() > 1) {
        header.warnings.push_back(formatted("its largest dataset, {}, was opened; --dataset picks another: {}",
                                            quoted(names.front()), quotedList(names.sliced(1))));
    }
    if (options.dataset.empty() && !contents.elsewhere.isEmpty()) {
        header.warnings.push_back(elsewhere);
    }
    return openDataset(file, *dataset, std::move(header));
}

std::vector<ListedSeries> listDatasets(const Path& path, const SourceSettings& options, const Progress& /*progress*/) {
    const Hdf5File file(path);
    std::vector<ListedSeries> listed;
    for (const Dataset& dataset : candidatesAmong(file.contents().datasets)) {
        SourceSettings source = options;
        source.dataset = dataset.path;
        const ImageInfo header = describe(file, dataset);
        listed.push_back({source, dataset.path, header.size, [=] {
                              silenceLibrary();
                              return openDataset(file, dataset, header);
                          }});
    }
    return listed;
}

} // namespace
} // namespace raysum::hdf5

namespace raysum {

Format hdf5Format() {
    return {.name = "HDF5",
            .filePatterns = {"*.h5", "*.hdf5", "*.hdf", "*.he5", "*.nxs", "*.nx", "*.ims", "*.nc"},
            .recognises = hdf5::recognises,
            .open = hdf5::open,
            .listSeries = hdf5::listDatasets,
            .hasDatasets = true};
}

} // namespace raysum
