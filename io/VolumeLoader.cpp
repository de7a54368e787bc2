#include "io/VolumeLoader.h"

#include "core/Format.h"
#include "core/compute/FreeMemory.h"
#include "core/image/Downsample.h"
#include "core/phantoms/Phantoms.h"
#include "io/FormatRegistry.h"
#include "io/LoadErrors.h"
#include "io/LoadVolume.h"
#include "io/support/ErrorContext.h"
#include "io/support/MessageText.h"
#include "io/support/SliceResampler.h"

#include <tbb/parallel_invoke.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cstring>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace raysum {
namespace {

Size3 sizeInBlocks(const Box& box, std::int64_t block) {
    return {ceilDivide(box.x.count(), block), ceilDivide(box.y.count(), block), ceilDivide(box.z.count(), block)};
}

std::string sizeText(const Size3& size) {
    return formatted("{}×{}×{}", size.x, size.y, size.z);
}

bool liesWithin(IndexRange range, std::int64_t size) {
    return range.begin >= 0 && range.begin < range.end && range.end <= size;
}

Box checkedCrop(const SourceSettings& options, const Size3& size) {
    if (options.downsample < 1) {
        throw UsageError(formatted("--downsample must be at least 1, not {}", options.downsample));
    }
    const Box crop = options.crop.value_or(wholeBox(size));
    for (const Axis axis : allAxes) {
        if (!liesWithin(crop[axis], size[axis])) {
            throw UsageError(formatted("--crop {}:{} along {} is empty or leaves the volume, which has {} voxels",
                                       crop[axis].begin, crop[axis].end, std::string(1, axisLetter(axis)),
                                       sizeText(size)));
        }
    }
    return crop;
}

/// Few enough to cancel promptly, with one for every core that may decode it, unless they are huge.
std::int64_t slicesPerSlab(const ImageInfo& header) {
    constexpr std::int64_t usualBytes = 16 << 20;
    constexpr std::int64_t mostBytes = 192 << 20;
    const std::int64_t forCores =
        std::min<std::int64_t>(tbb::this_task_arena::max_concurrency(), mostBytes / header.bytesPerSlice());
    const std::int64_t forChunks = std::min(header.slicesPerRead, mostBytes / header.bytesPerSlice());
    return std::max<std::int64_t>({usualBytes / header.bytesPerSlice(), forCores, forChunks, 1});
}

void forEachSlab(IndexRange slices, std::int64_t step, const Progress& progress,
                 const std::function<void(IndexRange)>& use) {
    for (std::int64_t z = slices.begin; z < slices.end; z += step) {
        progress(static_cast<double>(z - slices.begin) / static_cast<double>(slices.count()));
        use({z, std::min(z + step, slices.end)});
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

/// The system clears a page when it is first written. Another core can wait for that while one unpacks a file.
void touchPages(std::span<std::byte> bytes) {
    constexpr std::size_t pageBytes = 4096;
    for (std::size_t at = 0; at < bytes.size(); at += pageBytes) {
        bytes[at] = {};
    }
}

/// The same for pages that another core may be writing already, where the system offers that.
void populatePages([[maybe_unused]] std::span<std::byte> bytes) {
#ifdef __linux__
    constexpr int populateWrite = 23; // MADV_POPULATE_WRITE, which older headers lack and older kernels refuse.
    madvise(bytes.data(), bytes.size(), populateWrite);
#endif
}

ImageInfo headerOfVolume(const Volume& volume) {
    const ImageGeometry& geometry = volume.geometry;
    return {.size = geometry.size,
            .type = volume.type,
            .rescale = volume.rescale,
            .spacingMm = {geometry.statedSpacingMm(Axis::X), geometry.statedSpacingMm(Axis::Y),
                          geometry.statedSpacingMm(Axis::Z)},
            .originMm = geometry.positionKnown ? std::optional(geometry.originMm) : std::nullopt,
            .direction = geometry.direction,
            .relatesToPatient = geometry.relatesToPatient,
            .hounsfield = volume.hounsfield};
}

class MemoryReader final : public ImageReader {
public:
    explicit MemoryReader(const Volume& volume) : ImageReader(headerOfVolume(volume)), m_voxels(volume.voxels) {}

    void readSlices(int /*frame*/, IndexRange slices, std::byte* voxels) override {
        const std::int64_t sliceBytes = header().bytesPerSlice();
        std::memcpy(voxels, m_voxels.bytes() + slices.begin * sliceBytes, slices.count() * sliceBytes);
    }

private:
    Array m_voxels;
};

} // namespace

VolumeLoader::VolumeLoader(SourceSettings options, const Progress& progress) : m_options(std::move(options)) {
    if (!isPhantom(m_options.path)) {
        openFile(progress);
    } else if (m_options.frame != 0 || m_options.series.value_or(0) != 0) {
        throw UsageError(formatted("{} has no other --frame or --series than 0", m_options.path));
    } else {
        openInMemory(makePhantom(m_options.path, progress));
    }
    setCropAndDownsample(m_options.crop, m_options.downsample);
}

VolumeLoader::VolumeLoader(SourceSettings options, const Volume& volume) : m_options(std::move(options)) {
    openInMemory(volume);
    setCropAndDownsample(m_options.crop, m_options.downsample);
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
                      .seriesCount = header.seriesCount,
                      .warnings = header.warnings,
                      .files = m_files};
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
        if (!liesWithin(part[axis], size()[axis])) {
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
        m_files.add(pathFromUtf8(m_options.path));
        m_reader = onRegularGrid(openReader(m_options, progress), m_options.asStored);
        for (const Path& file : m_reader->header().files) {
            m_files.add(file);
        }
        m_name = nameOf(pathFromUtf8(m_options.path));
        if (const int count = m_reader->header().frameCount; m_options.frame < 0 || m_options.frame >= count) {
            throw UsageError(formatted("there is no --frame {}: it has {}, counted from 0", m_options.frame,
                                       counted(count, "frame")));
        }
    } catch (...) {
        rethrowWithCause();
    }
}

void VolumeLoader::openInMemory(const Volume& volume) {
    m_inMemory = volume;
    m_reader = std::make_unique<MemoryReader>(volume);
    m_name = volume.name;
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
    // A slab, and as much again for its decoder.
    const double workingBytes =
        2.0 * static_cast<double>(std::min(slicesPerSlab(header), box.z.count()) * header.bytesPerSlice());
    const auto available = static_cast<double>(freeMemoryBytes());
    if (available <= workingBytes) {
        throw Error(formatted("reading its slices takes {} of memory, but only {} are free", byteSize(workingBytes),
                              byteSize(available)));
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
                                   "--crop, or a smaller version with --downsample {}",
                                   sizeText(sizeInBlocks(box, m_options.downsample)),
                                   byteSize(resultBytes(box, m_options.downsample)), byteSize(room), block),
                         {.size = header.size,
                          .bytesPerVoxel = static_cast<int>(bytesPerValue(header.type)),
                          .availableBytes = static_cast<std::int64_t>(room),
                          .fittingDownsample = block});
}

Array VolumeLoader::readBox(const Box& box, const Progress& progress, const SliceReadyCallback& observer) {
    requireMemory(box);
    const ImageInfo& header = m_reader->header();
    if (const std::int64_t block = m_options.downsample; block > 1) {
        BlockMeans means(sizeOf(box), {block, block, block});
        readSlabs(box.z, progress, [&](const Volume& slab) { means.add(slab, {box.x, box.y, {0, slab.size().z}}); });
        return means.values();
    }
    if (box.x.count() == header.size.x && box.y.count() == header.size.y) {
        return readInPlace(box.z, progress, observer);
    }
    Array voxels(shapeOf(sizeOf(box)), header.type);
    std::byte* next = voxels.bytes();
    readSlabs(box.z, progress, [&](const Volume& slab) { next = copyRows(slab, box, next); });
    return voxels;
}

Array VolumeLoader::readInPlace(IndexRange slices, const Progress& progress, const SliceReadyCallback& observer) {
    const ImageInfo& header = m_reader->header();
    Volume volume = emptyVolume(header, {header.size.x, header.size.y, slices.count()});
    const std::span<std::byte> bytes(volume.voxels.bytes(), volume.voxels.byteCount());
    forEachSlab(slices, std::max(slicesPerSlab(header), header.slicesPerRead), progress, [&](IndexRange slab) {
        const std::span<std::byte> target = bytes.subspan((slab.begin - slices.begin) * header.bytesPerSlice());
        const std::size_t count = slab.count() * header.bytesPerSlice();
        const auto prepare = [&] {
            // Not more, since the header of a tiny packed file may announce slices of gigabytes.
            const std::size_t ahead = std::min<std::size_t>(count, 192 << 20);
            if (slab.begin == slices.begin) {
                populatePages(target.first(ahead));
            }
            touchPages(target.subspan(count, std::min(ahead, target.size() - count)));
        };
        tbb::parallel_invoke(prepare, [&] { m_reader->readSlices(m_options.frame, slab, target.data()); });
        if (observer) {
            observer(volume.voxels, slab.end - slices.begin);
        }
    });
    m_hounsfieldDetector.add(volume, 1);
    return volume.voxels;
}

void VolumeLoader::readSlabs(IndexRange slices, const Progress& progress,
                             const std::function<void(const Volume&)>& use) {
    const ImageInfo& header = m_reader->header();
    Volume buffer;
    forEachSlab(slices, slicesPerSlab(header), progress, [&](IndexRange slab) {
        if (buffer.size().z != slab.count()) {
            buffer = {};
            buffer = emptyVolume(header, {header.size.x, header.size.y, slab.count()});
        }
        m_reader->readSlices(m_options.frame, slab, buffer.voxels.bytes());
        m_hounsfieldDetector.add(buffer, static_cast<double>(slab.count()) / static_cast<double>(slices.count()));
        use(buffer);
    });
}

VolumeInfo VolumeLoader::infoSoFar() const {
    const ImageInfo& header = m_reader->header();
    return {.geometry = openedGeometry(header.geometry(), m_options),
            .type = type(),
            .rescale = m_options.downsample > 1 ? Rescale() : header.rescale,
            .hounsfield = header.hounsfield.value_or(m_hounsfieldDetector.suggestsCt()),
            .shownInverted = header.shownInverted,
            .name = m_name};
}

} // namespace raysum
