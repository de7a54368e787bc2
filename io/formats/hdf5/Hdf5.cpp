// HDF5, and with it NeXus, NetCDF-4, EMD, MATLAB 7.3, Imaris and MINC 2 files.

#include "core/Error.h"
#include "core/Format.h"
#include "io/FormatRegistry.h"
#include "io/RowReader.h"
#include "io/formats/hdf5/Conventions.h"
#include "io/formats/hdf5/Imaris.h"
#include "io/formats/hdf5/Storage.h"
#include "io/formats/itk/Minc.h"
#include "io/support/FrameMetadata.h"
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

/// Returns the size of a cache for the chunks that one slice touches, so that slabs do not unpack them again.
/// Where that would take too much memory, the header asks for slabs as deep as a chunk instead.
std::size_t planChunks(const Handle& dataset, const ArrayAxes& axes, ImageInfo& header) {
    const Handle creation(H5Dget_create_plist(dataset.id()));
    constexpr double most = 128 << 20;
    std::array<hsize_t, H5S_MAX_RANK> chunk{};
    if (H5Pget_layout(creation.id()) != H5D_CHUNKED || H5Pget_nfilters(creation.id()) == 0) {
        return 0;
    }
    check(H5Pget_chunk(creation.id(), chunk.size(), chunk.data()));
    auto bytes = static_cast<double>(H5Tget_size(Handle(H5Dget_type(dataset.id())).id()));
    for (std::size_t index = 0; index < axes.shape().size(); ++index) {
        const auto side = static_cast<double>(chunk.at(index));
        const bool inSlice = index >= *axes.dimension(Axis::Y) && index != axes.dimension(Axis::Z);
        bytes *= side * (inSlice ? std::ceil(static_cast<double>(axes.shape()[index]) / side) : 1);
    }
    if (bytes <= most) {
        return static_cast<std::size_t>(bytes);
    }
    if (const std::optional<std::size_t> z = axes.dimension(Axis::Z); z && axes.channels() == 1) {
        header.slicesPerRead = static_cast<std::int64_t>(chunk.at(*z));
    }
    return 0;
}

class DatasetReader final : public RowReader {
public:
    DatasetReader(ImageInfo header, ArrayAxes axes, std::shared_ptr<Hdf5File> file, std::unique_ptr<Storage> storage,
                  ScalarType storedType)
        : RowReader(std::move(header)), m_axes(std::move(axes)), m_file(std::move(file)), m_storage(std::move(storage)),
          m_storedType(storedType) {}

    void readSlices(Frame frame, IndexRange slices, std::byte* voxels) override {
        silenceLibrary();
        const std::int64_t channels = m_axes.channels();
        const IndexRange rows{0, header().size.y};
        if (m_axes.dimension(Axis::Z) > m_axes.dimension(Axis::X)) {
            // The library delivers values in the order of the file, which is that of a volume only within a slice.
            for (std::int64_t z = slices.begin; z < slices.end; ++z) {
                readVolume(frame.index, rows, {z, z + 1}, voxels + (z - slices.begin) * header().bytesPerSlice());
            }
            return;
        }
        if (channels == 1) {
            readVolume(frame.index, rows, slices, voxels);
            return;
        }
        Array pixels({slices.count(), header().size.y, header().size.x, channels}, header().type);
        const std::span target(voxels, slices.count() * header().bytesPerSlice());
        if (m_axes.isColor(header().type)) {
            readVolume(frame.index, rows, slices, pixels.bytes());
            copyColor(pixels.bytes(), header().type, {.pixelStep = channels}, frame.color, target);
        } else {
            readVolume(frame.index / channels, rows, slices, pixels.bytes());
            copyComponent(pixels.bytes(), header().type, {.pixelStep = channels}, frame.index % channels, target);
        }
    }

    std::optional<Size3> readUnit() override {
        if (m_axes.channels() > 1 || m_axes.dimension(Axis::Z) > m_axes.dimension(Axis::X)) {
            return std::nullopt;
        }
        silenceLibrary();
        const Shape chunk = m_storage->packedChunk();
        const auto side = [&](Axis axis) {
            return chunk.empty() || !m_axes.dimension(axis) ? 1 : chunk.at(*m_axes.dimension(axis));
        };
        return Size3{header().size.x, side(Axis::Y), side(Axis::Z)};
    }

    void readRows(Frame frame, IndexRange rows, IndexRange slices, std::byte* voxels) override {
        silenceLibrary();
        readVolume(frame.index, rows, slices, voxels);
    }

private:
    void readVolume(std::int64_t volume, IndexRange rows, IndexRange slices, std::byte* pixels) const {
        const Shape first = m_axes.startOf(volume);
        std::vector<hsize_t> start(first.begin(), first.end());
        std::vector<hsize_t> count(start.size(), 1);
        count.back() = m_axes.channels();
        count[*m_axes.dimension(Axis::X)] = header().size.x;
        start[*m_axes.dimension(Axis::Y)] = rows.begin;
        count[*m_axes.dimension(Axis::Y)] = rows.count();
        if (const std::optional<std::size_t> z = m_axes.dimension(Axis::Z)) {
            start[*z] = slices.begin;
            count[*z] = slices.count();
        }
        const std::vector<hsize_t> sizes(m_axes.shape().begin(), m_axes.shape().end());
        const Handle inFile(H5Screate_simple(static_cast<int>(sizes.size()), sizes.data(), nullptr));
        const Handle inMemory(H5Screate_simple(static_cast<int>(count.size()), count.data(), nullptr));
        check(H5Sselect_hyperslab(inFile.id(), H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr));
        m_storage->read(nativeType(m_storedType), inMemory, inFile, pixels);
    }

    ArrayAxes m_axes;
    std::shared_ptr<Hdf5File> m_file; ///< The storage follows its links.
    std::unique_ptr<Storage> m_storage;
    ScalarType m_storedType;
};

std::unique_ptr<ImageReader> openDataset(const std::shared_ptr<Hdf5File>& file, const Dataset& dataset,
                                         ImageInfo header) {
    const ArrayAxes axes = axesOf(dataset);
    const std::optional<Place> place = file->links().follow(file->links().root(), dataset.path);
    if (!place) {
        throw Error("it has changed since it was opened");
    }
    const ScalarType storedType = voxelTypeOf(place->open());
    const bool isUnsigned = isInteger(storedType) && isMarkedUnsigned(Node(place->open()));
    header.type =
        isUnsigned ? SampleType{.bytes = static_cast<int>(bytesPerValue(storedType))}.voxelType() : storedType;
    const std::size_t cacheBytes = planChunks(place->open(), axes, header);
    std::unique_ptr<Storage> storage = openStorage(file->links(), *place, cacheBytes);
    if (storage->hasGaps()) {
        header.warnings.emplace_back("parts of its virtual dataset have no source, and hold its fill value");
    }
    header.files = file->links().files();
    const MissingValues missing = missingValuesOf(Node(place->open()), header);
    const bool isColor = axes.isColor(header.type);
    header.frameCount = static_cast<int>(
        std::min<std::int64_t>(axes.volumeCount() * (isColor ? 1 : axes.channels()), std::numeric_limits<int>::max()));
    if (isColor) {
        markAsColor(header);
    }
    auto reader = std::make_unique<DatasetReader>(std::move(header), axes, file, std::move(storage), storedType);
    return withMissingAsNan(std::move(reader), isColor ? MissingValues() : missing);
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
    // Velox's metadata and spectra are larger than a small image.
    if (std::ranges::any_of(datasets, isVeloxImage)) {
        std::erase_if(datasets, std::not_fn(isVeloxImage));
    }
    std::erase_if(datasets, [&](const Dataset& dataset) { return dataset.shape.size() < 2 || values(dataset) < 1; });
    const std::int64_t most = datasets.empty() ? 0 : extent(std::ranges::max(datasets, {}, extent));
    std::erase_if(datasets, [&](const Dataset& dataset) { return extent(dataset) < most; });
    std::ranges::stable_sort(datasets, std::greater(), values);
    return datasets;
}

/// All channels and time points, with the warnings and the number of series of `header`.
std::unique_ptr<ImageReader> openLevel(const std::shared_ptr<Hdf5File>& file, const ImarisLevel& level,
                                       const ImageInfo& header) {
    return openImaris(*file, level, header,
                      [file](const Dataset& dataset) { return openDataset(file, dataset, describe(*file, dataset)); });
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
    const bool wantsImage = options.dataset.empty() || ('/' + options.dataset).ends_with(mincImagePath);
    if (wantsImage && Hdf5File(path).node("/minc-2.0").exists()) {
        return openMinc(path);
    }
    const auto file = std::make_shared<Hdf5File>(path);
    const Hdf5File::Contents contents = file->contents();
    const std::vector<ImarisLevel> levels = imarisLevels(contents.datasets);
    const auto level = std::ranges::find_if(levels, [&](const ImarisLevel& each) {
        return options.dataset.empty() || each.path == options.dataset || each.path == '/' + options.dataset;
    });
    const std::vector<Dataset> candidates = candidatesAmong(contents.datasets);
    QStringList names;
    for (const Dataset& candidate : candidates) {
        names << QString::fromStdString(candidate.path);
    }
    const std::string deadLinks =
        formatted("passed over {} that cannot be followed: {}; for the first, {}",
                  counted(contents.deadLinks.size(), "link"), quotedList(contents.deadLinks), contents.firstCause);
    if (options.dataset.empty() && candidates.empty()) {
        throw Error("it holds no dataset of numbers with two dimensions or more" +
                    (contents.deadLinks.isEmpty() ? "" : "; " + deadLinks));
    }
    if (level != levels.end()) {
        ImageInfo header{.seriesCount = static_cast<int>(levels.size())};
        if (!contents.deadLinks.isEmpty()) {
            header.warnings.push_back(deadLinks);
        }
        return openLevel(file, *level, header);
    }
    const std::optional<Dataset> dataset = options.dataset.empty() ? candidates.front() : file->find(options.dataset);
    if (!dataset) {
        throw Error(formatted("there is no --dataset {}: it holds {}", options.dataset,
                              names.isEmpty() ? "no volume" : quotedList(names)));
    }

    ImageInfo header = describe(*file, *dataset);
    header.seriesCount = std::max(1, static_cast<int>(candidates.size()));
    if (options.dataset.empty() && names.size() > 1) {
        header.warnings.push_back(formatted("its largest dataset, {}, was opened; --dataset picks another: {}",
                                            quoted(names.front()), quotedList(names.sliced(1))));
    }
    if (options.dataset.empty() && !contents.deadLinks.isEmpty()) {
        header.warnings.push_back(deadLinks);
    }
    return openDataset(file, *dataset, std::move(header));
}

std::vector<ListedSeries> listDatasets(const Path& path, const SourceSettings& options, const Progress& /*progress*/) {
    requireOnDisk(path);
    Hdf5File file(path);
    if (file.node("/minc-2.0").exists()) {
        return {};
    }
    const std::vector<Dataset> datasets = file.contents().datasets;
    std::vector<ListedSeries> listed;
    for (const ImarisLevel& level : imarisLevels(datasets)) {
        SourceSettings source = options;
        source.dataset = level.path;
        listed.push_back({source, level.path, describe(file, level.frames.front()).size,
                          [=] { return openLevel(std::make_shared<Hdf5File>(path), level, {}); }});
    }
    if (!listed.empty()) {
        return listed;
    }
    for (const Dataset& dataset : candidatesAmong(datasets)) {
        SourceSettings source = options;
        source.dataset = dataset.path;
        const ImageInfo header = describe(file, dataset);
        listed.push_back({source, dataset.path, header.size,
                          [=] { return openDataset(std::make_shared<Hdf5File>(path), dataset, header); }});
    }
    return listed;
}

} // namespace
} // namespace raysum::hdf5

namespace raysum {

Format hdf5Format() {
    return {.name = "HDF5",
            .filePatterns = {"*.h5", "*.hdf5", "*.hdf", "*.he5", "*.nxs", "*.nx", "*.ims", "*.nc", "*.emd", "*.mnc"},
            .recognises = hdf5::recognises,
            .open = hdf5::open,
            .listSeries = hdf5::listDatasets,
            .hasDatasets = true};
}

} // namespace raysum
