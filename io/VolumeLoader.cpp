#include "io/VolumeLoader.h"

#include "core/Format.h"
#include "core/compute/FreeMemory.h"
#include "core/image/Downsample.h"
#include "core/image/Padding.h"
#include "core/phantoms/Phantoms.h"
#include "io/FormatRegistry.h"
#include "io/FrameSelection.h"
#include "io/LoadErrors.h"
#include "io/LoadVolume.h"
#include "io/MemoryReader.h"
#include "io/Pyramid.h"
#include "io/formats/zarr/Store.h"
#include "io/support/ErrorContext.h"
#include "io/support/MessageText.h"
#include "io/support/SliceResampler.h"
#include "io/support/bytes/Prefault.h"
#include "io/support/samples/Samples.h"
#include "io/table/RemoveTable.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cstring>

namespace raysum {
namespace {

Size3 sizeInBlocks(const Box& box, std::int64_t block) {
    return {ceilDivide(box.x.count(), block), ceilDivide(box.y.count(), block), ceilDivide(box.z.count(), block)};
}

std::string sizeText(const Size3& size) {
    return formatted("{}×{}×{}", size.x, size.y, size.z);
}

Box checkedCrop(const SourceSettings& options, const Size3& size) {
    if (options.downsample < 1) {
        throw UsageError(formatted("--downsample must be at least 1, not {}", options.downsample));
    }
    const Box crop = options.crop.value_or(wholeBox(size));
    for (const Axis axis : allAxes) {
        if (!crop[axis].liesWithin(size[axis])) {
            throw UsageError(formatted("--crop {}:{} along {} is empty or leaves the volume, which has {} voxels",
                                       crop[axis].begin, crop[axis].end, std::string(1, axisLetter(axis)),
                                       sizeText(size)));
        }
    }
    return crop;
}

std::int64_t sliceBytesOf(const Box& box, ScalarType type) {
    return box.x.count() * box.y.count() * static_cast<std::int64_t>(bytesPerValue(type));
}

/// Slabs end at multiples of `step`, as layers of chunks do.
void forEachSlab(const Box& box, std::int64_t step, const Progress& progress,
                 const std::function<void(const Box& slab, const Progress& ofSlab)>& use) {
    const auto doneAt = [&](std::int64_t z) {
        return static_cast<double>(z - box.z.begin) / static_cast<double>(box.z.count());
    };
    for (std::int64_t z = box.z.begin, end = 0; z < box.z.end; z = end) {
        end = std::min((z / step + 1) * step, box.z.end);
        progress(doneAt(z));
        use({box.x, box.y, {z, end}}, partOf(progress, {doneAt(z), doneAt(end)}));
    }
}

/// Copies the box's rows and columns of every slice of `slab`, and returns where they end.
std::byte* copyRows(const Volume& slab, const Box& box, std::byte* voxels) {
    const Size3 strides = slab.strides();
    const std::size_t bytes = bytesPerValue(slab.voxels.type());
    for (std::int64_t z = 0; z < slab.size().z; ++z) {
        for (std::int64_t y = box.y.begin; y < box.y.end; ++y) {
            voxels = std::copy_n(slab.voxels.bytes() + (z * strides.z + y * strides.y + box.x.begin) * bytes,
                                 box.x.count() * bytes, voxels);
        }
    }
    return voxels;
}

} // namespace

VolumeLoader::VolumeLoader(SourceSettings options, const Progress& progress) : m_options(std::move(options)) {
    const double opened = m_options.removesTable ? 0.1 : 1;
    if (!isPhantom(m_options.path)) {
        openFile(partOf(progress, {0, opened}));
    } else if (m_options.series.value_or(0) != 0) {
        throw UsageError(formatted("{} has no other --series than 0", m_options.path));
    } else if (m_options.level.value_or(0) != 0) {
        throw UsageError(formatted("{} has no other --level than 0", m_options.path));
    } else {
        openPhantom(partOf(progress, {0, opened}));
    }
    setCropAndDownsample(m_options.crop, m_options.downsample);
    if (m_options.removesTable) {
        try {
            readWithoutTable(partOf(progress, {opened, 1}));
        } catch (...) {
            rethrowWithCause();
        }
    }
}

VolumeLoader::VolumeLoader(SourceSettings options, const Volume& volume) : m_options(std::move(options)) {
    openInMemory(volume, headerOfVolume(volume));
    setCropAndDownsample(m_options.crop, m_options.downsample);
}

void VolumeLoader::setFrame(const SourceSettings& source, const Progress& progress) {
    SourceSettings options = m_options;
    options.frame = source.frame;
    options.channel = source.channel;
    options.time = source.time;
    Frame frame;
    try {
        frame = selectFrame(m_reader->header(), options);
    } catch (...) {
        rethrowWithCause();
    }
    if (m_inMemory && frame != m_frame) {
        *this = VolumeLoader(std::move(options), progress);
        return;
    }
    m_options = std::move(options);
    m_frame = frame;
    m_hounsfieldDetector = {};
    m_middleSliceIsCt.reset();
}

void VolumeLoader::setCropAndDownsample(const std::optional<Box>& crop, int downsample) {
    try {
        m_crop = checkedCrop({.crop = crop, .downsample = downsample}, m_reader->header().size);
    } catch (...) {
        rethrowWithCause();
    }
    m_options.crop = crop;
    m_options.downsample = downsample;
}

Size3 VolumeLoader::size() const {
    return sizeInBlocks(m_crop, m_options.downsample);
}

ScalarType VolumeLoader::type() const {
    return m_options.downsample > 1 ? ScalarType::Float32 : m_reader->header().type;
}

VolumeInfo VolumeLoader::info() {
    VolumeInfo whole = infoSoFar();
    if (!m_reader->header().hounsfield && m_hounsfieldDetector.isEmpty()) {
        if (!m_middleSliceIsCt) {
            m_middleSliceIsCt = read({size().z / 2, size().z / 2 + 1}, ignoreProgress).hounsfield;
            m_hounsfieldDetector = {}; // Or this slice would weigh as much as a later read of all.
        }
        whole.hounsfield = *m_middleSliceIsCt;
    }
    return whole;
}

LoadReport VolumeLoader::report() const {
    const ImageInfo& header = m_reader->header();
    LoadReport report{.stored = header.geometry(),
                      .frameCount = header.frameCount,
                      .frameAxes = frameAxesOf(header),
                      .position = positionOf(header, m_frame),
                      .segments = header.segments,
                      .seriesCount = header.seriesCount,
                      .levels = header.levels,
                      .warnings = header.warnings,
                      .files = m_files};
    if (m_frame.color) {
        std::erase(report.warnings, luminanceNote);
    }
    if (header.sinogram && (m_options.downsample > 1 || m_options.bin > 1)) {
        report.warnings.emplace_back(
            "its angles, centre and pitch are not used, since downsampling and binning merge its rows and columns");
    } else if (header.sinogram) {
        report.sinogram = header.sinogram->cropped(m_crop, header.size.x);
    }
    return report;
}

std::optional<std::int64_t> VolumeLoader::slabBudgetBytes() const {
    if (isInMemory(m_crop)) {
        return std::nullopt;
    }
    try {
        const double freeBytes = freeBytesWhileReading(m_crop);
        return resultBytes(m_crop, m_options.downsample) <= freeBytes
                   ? std::nullopt
                   : std::optional(static_cast<std::int64_t>(freeBytes));
    } catch (...) {
        rethrowWithCause();
    }
}

Volume VolumeLoader::read(IndexRange slices, const Progress& progress, const SliceReadyCallback& observer) {
    return readPart({{0, size().x}, {0, size().y}, slices}, progress, observer);
}

Volume VolumeLoader::readPart(const Box& part, const Progress& progress, const SliceReadyCallback& observer) {
    Box box;
    for (const Axis axis : allAxes) {
        if (!part[axis].liesWithin(size()[axis])) {
            throw std::out_of_range("a slab lies outside its volume");
        }
        box[axis] = storedRange(part[axis], m_crop[axis], m_options.downsample);
    }
    try {
        const Array voxels = isInMemory(box) ? m_inMemory->voxels : readBox(box, progress, observer);
        m_files.requireUnchanged();
        Volume volume(voxels, infoSoFar());
        volume.geometry = volume.geometry.cropped(part);
        return volume;
    } catch (...) {
        rethrowWithCause();
    }
}

void VolumeLoader::rethrowWithCause() const {
    try {
        m_files.requireUnchanged(); // A file that changes while it is read looks damaged.
        throw;
    } catch (...) {
        rethrowWithContext(m_options.path);
    }
}

void VolumeLoader::openFile(const Progress& progress) {
    try {
        const Path path = pathFromUtf8(m_options.path);
        m_files.add(path);
        m_reader = onRegularGrid(openReader(m_options, progress), m_options.asStored);
        for (const Path& file : m_reader->header().files) {
            m_files.add(file);
        }
        m_name = nameOf(zarr::isMetadataFile(path) ? absolute(path).parent_path() : path);
        requireLevel(m_options.level.value_or(0), std::ssize(m_reader->header().levels));
        m_frame = selectFrame(m_reader->header(), m_options);
    } catch (...) {
        rethrowWithCause();
    }
}

void VolumeLoader::openPhantom(const Progress& progress) {
    const PhantomFrames frames = framesOfPhantom(m_options.path);
    FrameAxes axes{.channelCount = std::max(static_cast<int>(frames.channels.size()), 1), .timesS = frames.timesS};
    for (const PhantomChannel& channel : frames.channels) {
        axes.channels.push_back({std::string(channel.name), channel.color});
    }
    const int frameCount = axes.channelCount * std::max(static_cast<int>(frames.timesS.size()), 1);
    try {
        m_frame = selectFrame({.frameCount = frameCount, .frameAxes = axes}, m_options);
    } catch (...) {
        rethrowWithCause();
    }
    const Volume volume = makePhantom(m_options.path, progress, m_frame.index);
    ImageInfo header = headerOfVolume(volume);
    header.frameCount = frameCount;
    header.frameAxes = std::move(axes);
    openInMemory(volume, std::move(header));
}

void VolumeLoader::openInMemory(const Volume& volume, ImageInfo header) {
    m_inMemory = volume;
    m_reader = std::make_unique<MemoryReader>(std::move(header), volume.voxels);
    m_name = volume.name;
}

/// From then on, the source is the whole frame in memory, so that any crop shows the same patient.
void VolumeLoader::readWithoutTable(const Progress& progress) {
    constexpr const char* notCt = "--remove-table needs a CT in Hounsfield units, and its values are not";
    ImageInfo header = m_reader->header();
    if (!header.hounsfield.value_or(true)) {
        throw UsageError(notCt);
    }
    const Box whole = wholeBox(header.size);
    const VolumeInfo info{.geometry = openedGeometry(header.geometry(), {.spacingMm = m_options.spacingMm}),
                          .type = header.type,
                          .rescale = header.rescale,
                          .padding = header.padding};
    const double neededBytes = (m_inMemory ? 0 : resultBytes(whole, 1)) + bytesToRemoveTable(info);
    if (const double room = freeBytesWhileReading(whole); neededBytes > room) {
        throw Error(formatted("--remove-table works on all its {} voxels, which takes {} of memory, but only {} are "
                              "free; first write a smaller version with raysum convert --crop or --downsample",
                              sizeText(header.size), byteSize(neededBytes), byteSize(room)));
    }
    const Array voxels = m_inMemory ? m_inMemory->voxels : readInPlace(whole, partOf(progress, {0, 0.3}), {});
    if (!header.hounsfield && !m_hounsfieldDetector.suggestsCt()) {
        throw UsageError(notCt);
    }
    m_inMemory = removeTable(Volume(voxels, info), partOf(progress, {0.3, 1}));
    header.type = m_inMemory->type;
    header.rescale = m_inMemory->rescale;
    header.padding = m_inMemory->padding;
    header.hounsfield = true;
    if (info.geometry.spacingKnown != PerAxis<bool>{true, true, true}) {
        header.warnings.emplace_back("--remove-table takes a voxel size that is not stated as 1 mm; --spacing sets it");
    }
    m_reader = std::make_unique<MemoryReader>(std::move(header), m_inMemory->voxels);
}

ChunkedReader* VolumeLoader::chunkedReader() const {
    return dynamic_cast<ChunkedReader*>(m_reader.get());
}

/// What must be read to get a box: its whole slices, unless the source is in chunks.
Box VolumeLoader::partToRead(const Box& box) const {
    const Box whole = wholeBox(m_reader->header().size);
    return chunkedReader() != nullptr ? box : Box{whole.x, whole.y, box.z};
}

/// Few enough to cancel promptly, with one for every core that may decode it, unless they are huge.
std::int64_t VolumeLoader::slicesPerSlab(const Box& box) const {
    constexpr std::int64_t usualBytes = 16 << 20;
    constexpr std::int64_t mostBytes = 192 << 20;
    const ImageInfo& header = m_reader->header();
    const std::int64_t sliceBytes = sliceBytesOf(partToRead(box), header.type);
    const std::int64_t most = mostBytes / sliceBytes;
    const std::int64_t forCores = std::min<std::int64_t>(tbb::this_task_arena::max_concurrency(), most);
    const auto count =
        std::max<std::int64_t>({usualBytes / sliceBytes, forCores, std::min(header.slicesPerRead, most), 1});
    return count < header.slicesPerRead ? count : count - count % header.slicesPerRead;
}

bool VolumeLoader::isInMemory(const Box& box) const {
    return m_inMemory && box == wholeBox(m_inMemory->size()) && m_options.downsample == 1;
}

// In floating point, since the size of a regular grid has no file to bound it.
double VolumeLoader::resultBytes(const Box& box, std::int64_t downsample) const {
    const Vec3 size = toVec3(sizeInBlocks(box, downsample));
    return size.x * size.y * size.z *
           static_cast<double>(downsample > 1 ? sizeof(float) : bytesPerValue(m_reader->header().type));
}

double VolumeLoader::freeBytesWhileReading(const Box& box) const {
    const ImageInfo& header = m_reader->header();
    // A slab, and as much again for its decoder. Chunks need no slab unless they are downsampled, and their reader
    // makes do with the memory that it finds.
    constexpr double bytesForChunks = 32 << 20;
    const auto slabBytes =
        static_cast<double>(std::min(slicesPerSlab(box), box.z.count()) * sliceBytesOf(partToRead(box), header.type));
    const bool needsSlab = chunkedReader() == nullptr || m_options.downsample > 1;
    const double workingBytes = needsSlab ? 2 * slabBytes : std::min(slabBytes, bytesForChunks);
    const auto available = static_cast<double>(freeMemoryBytes());
    if (available <= workingBytes) {
        throw Error(formatted("reading its slices takes {} of memory, but only {} are free{}", byteSize(workingBytes),
                              byteSize(available), adviceOnLevel(available / 4)));
    }
    return available - workingBytes;
}

void VolumeLoader::requireMemory(const Box& box) const {
    const ImageInfo& header = m_reader->header();
    const double room = freeBytesWhileReading(box);
    if (resultBytes(box, m_options.downsample) <= room) {
        return;
    }
    // Half of the room is left for what is done with the volume.
    int block = m_options.downsample + 1;
    while (resultBytes(box, block) > std::max(room / 2, double{sizeof(float)})) {
        ++block;
    }
    throw VolumeTooLarge(formatted("its {} voxels take {} of memory, but only {} are free; read a part of it with "
                                   "--crop, or a smaller version with --downsample {}{}",
                                   sizeText(sizeInBlocks(box, m_options.downsample)),
                                   byteSize(resultBytes(box, m_options.downsample)), byteSize(room), block,
                                   adviceOnLevel(room / 2)),
                         {.size = header.size,
                          .bytesPerVoxel = static_cast<int>(bytesPerValue(header.type)),
                          .availableBytes = static_cast<std::int64_t>(room),
                          .fittingDownsample = block});
}

/// The options for the finest level that fits, as the end of a list of remedies. Empty without one.
std::string VolumeLoader::adviceOnLevel(double mostBytes) const {
    const ImageInfo& header = m_reader->header();
    const std::optional<int> level =
        finestLevelWithin(m_options, header.levels, mostBytes / static_cast<double>(bytesPerValue(header.type)));
    if (!level || *level <= m_options.level.value_or(0)) {
        return {};
    }
    const std::optional<Box> crop = atLevel(m_options, header.levels, *level).crop;
    return formatted("; --level {}{} fits", *level,
                     crop ? formatted(" with --crop {}:{},{}:{},{}:{}", crop->x.begin, crop->x.end, crop->y.begin,
                                      crop->y.end, crop->z.begin, crop->z.end)
                          : "");
}

Array VolumeLoader::readBox(const Box& box, const Progress& progress, const SliceReadyCallback& observer) {
    requireMemory(box);
    const Box read = partToRead(box);
    if (const std::int64_t block = m_options.downsample; block > 1) {
        const auto within = [&](Axis axis) {
            return IndexRange{box[axis].begin - read[axis].begin, box[axis].end - read[axis].begin};
        };
        BlockMeans means(sizeOf(box), {block, block, block});
        readSlabs(read, progress,
                  [&](const Volume& slab) { means.add(slab, {within(Axis::X), within(Axis::Y), {0, slab.size().z}}); });
        return means.values();
    }
    if (read == box) {
        return readInPlace(box, progress, observer);
    }
    Array voxels(shapeOf(sizeOf(box)), m_reader->header().type);
    std::byte* next = voxels.bytes();
    readSlabs(read, progress, [&](const Volume& slab) { next = copyRows(slab, box, next); });
    return voxels;
}

Array VolumeLoader::readInPlace(const Box& box, const Progress& progress, const SliceReadyCallback& observer) {
    const ImageInfo& header = m_reader->header();
    const std::int64_t sliceBytes = sliceBytesOf(box, header.type);
    Volume volume = emptyVolume(header, sizeOf(box));
    const std::span<std::byte> bytes(volume.voxels.bytes(), volume.voxels.byteCount());
    // A layer may be a single chunk, and each core needs one.
    const std::int64_t layers = chunkedReader() != nullptr ? tbb::this_task_arena::max_concurrency() : 1;
    const std::int64_t step = std::max(slicesPerSlab(box), layers * header.slicesPerRead);
    forEachSlab(box, step, progress, [&](const Box& slab, const Progress& ofSlab) {
        const std::span<std::byte> target = bytes.subspan((slab.z.begin - box.z.begin) * sliceBytes);
        const std::size_t count = slab.z.count() * sliceBytes;
        // Not more, since the header of a tiny packed file may announce slices of gigabytes.
        const std::size_t ahead = std::min<std::size_t>(count, 192 << 20);
        const auto prepare = [&] {
            if (slab.z.begin == box.z.begin) {
                populatePages(target.first(ahead));
            }
            touchPages(target.subspan(count, std::min(ahead, target.size() - count)));
        };
        if (chunkedReader() != nullptr) {
            touchPagesInParallel(target.first(ahead));
            readSlab(slab, target.data(), ofSlab);
        } else {
            tbb::parallel_invoke(prepare, [&] { readSlab(slab, target.data(), ignoreProgress); });
        }
        if (observer) {
            observer(volume.voxels, slab.z.end - box.z.begin);
        }
    });
    m_hounsfieldDetector.add(volume, 1);
    return volume.voxels;
}

void VolumeLoader::readSlabs(const Box& box, const Progress& progress, const std::function<void(const Volume&)>& use) {
    Volume buffer;
    forEachSlab(box, slicesPerSlab(box), progress, [&](const Box& slab, const Progress& ofSlab) {
        if (buffer.size().z != slab.z.count()) {
            buffer = {};
            buffer = emptyVolume(m_reader->header(), sizeOf(slab));
        }
        readSlab(slab, buffer.voxels.bytes(), ofSlab);
        m_hounsfieldDetector.add(buffer, static_cast<double>(slab.z.count()) / static_cast<double>(box.z.count()));
        use(buffer);
    });
}

void VolumeLoader::readSlab(const Box& slab, std::byte* voxels, const Progress& progress) {
    if (ChunkedReader* const chunked = chunkedReader()) {
        chunked->readBox({m_frame, slab, slab.z.end < m_crop.z.end}, voxels, progress);
    } else {
        m_reader->readSlices(m_frame, slab.z, voxels);
    }
}

VolumeInfo VolumeLoader::infoSoFar() const {
    const ImageInfo& header = m_reader->header();
    return {.geometry = openedGeometry(header.geometry(), m_options),
            .type = type(),
            .rescale = m_options.downsample > 1 ? Rescale() : header.rescale,
            .padding = m_options.downsample > 1 ? realPadding(header.padding, header.rescale) : header.padding,
            .hounsfield = header.hounsfield.value_or(m_hounsfieldDetector.suggestsCt()),
            .shownInverted = header.shownInverted,
            .name = m_name};
}

} // namespace raysum
