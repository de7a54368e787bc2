#include "io/scans/ImageStack.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/FormatRegistry.h"
#include "io/FrameSelection.h"
#include "io/Pyramid.h"
#include "io/RowReader.h"
#include "io/support/ErrorContext.h"
#include "io/support/MessageText.h"
#include "io/support/samples/Samples.h"

#include <tbb/blocked_range2d.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <cstring>

namespace raysum::scans {
namespace {

/// A few rows at a time, which fill a cache line of a target that has them side by side.
template <typename T>
void copyAcross(const Strided& source, const Strided& target, std::int64_t width, std::int64_t height) {
    constexpr std::int64_t band = 32;
    const auto* const from = reinterpret_cast<const T*>(source.first);
    auto* const to = reinterpret_cast<T*>(target.first);
    const Size3 fromStep = source.strides;
    const Size3 toStep = target.strides;
    for (std::int64_t top = 0; top < height; top += band) {
        for (std::int64_t x = 0; x < width; ++x) {
            for (std::int64_t y = top; y < std::min(top + band, height); ++y) {
                to[x * toStep.x + y * toStep.y] = from[x * fromStep.x + y * fromStep.y];
            }
        }
    }
}

void copyPlane(const Strided& source, const Strided& target, std::int64_t width, std::int64_t height) {
    if (source.strides.x != 1 || target.strides.x != 1) {
        visitVoxelType(source.type, [&]<typename T>(T) { copyAcross<T>(source, target, width, height); });
        return;
    }
    const auto bytes = static_cast<std::int64_t>(bytesPerValue(source.type));
    for (std::int64_t y = 0; y < height; ++y) {
        std::memcpy(target.first + y * target.strides.y * bytes, source.first + y * source.strides.y * bytes,
                    width * bytes);
    }
}

Size3 denseStrides(const Box& box) {
    return {1, box.x.count(), box.x.count() * box.y.count()};
}

} // namespace

void copyValues(const Strided& source, const Strided& target, const Size3& size) {
    using Range = tbb::blocked_range2d<std::int64_t>;
    constexpr std::size_t leastRows = 32;
    tbb::parallel_for(Range(0, size.z, 1, 0, size.y, leastRows), [&](const Range& part) {
        for (std::int64_t z = part.rows().begin(); z < part.rows().end(); ++z) {
            const Size3 start{0, part.cols().begin(), z};
            copyPlane(source.from(start), target.from(start), size.x, part.cols().end() - start.y);
        }
    });
}

ImageStack::ImageStack(const SourceSettings& source, const std::function<std::unique_ptr<ImageReader>()>& open)
    : m_path(source.path) {
    try {
        m_files.add(pathFromUtf8(m_path));
        m_reader = open();
        m_header = m_reader->header();
        for (const Path& file : m_header.files) {
            m_files.add(file);
        }
        requireLevel(source.level.value_or(0), std::ssize(m_header.levels));
        selectFrames(source);
        m_rowUnit = readUnitOf(*m_reader);
    } catch (...) {
        rethrowWithContext(m_path);
    }
}

ImageStack::ImageStack(const SourceSettings& source, const Progress& progress)
    : ImageStack(source, [&] { return openReader(source, progress); }) {}

void ImageStack::selectFrames(const SourceSettings& source) {
    m_frames = {selectFrame(m_header, source)};
    if (m_frames.front().color) {
        std::erase(m_header.warnings, luminanceNote);
    }
    // Cameras save their pictures as a time series.
    const int timeCount = frameAxesOf(m_header).timeCount;
    if (m_header.size.z > 1 || timeCount == 1 || m_header.sinogram || source.time || source.frame != 0) {
        return;
    }
    SourceSettings later = source;
    for (int time = 1; time < timeCount; ++time) {
        later.time = time;
        m_frames.push_back(selectFrame(m_header, later));
    }
    m_header.size.z = timeCount;
    dropFrameAdvice(m_header.warnings);
    m_header.warnings.push_back(formatted("its {} time points were taken as a stack of pictures", timeCount));
}

void ImageStack::read(const Box& box, const Strided& target, const Progress& progress) {
    try {
        try {
            readSlabs(box, target, progress);
        } catch (const Error&) {
            m_files.requireUnchanged(); // A file that changes while it is read looks damaged.
            throw;
        }
        m_files.requireUnchanged();
    } catch (...) {
        rethrowWithContext(m_path);
    }
}

Box ImageStack::partToRead(const Box& box) const {
    if (dynamic_cast<ChunkedReader*>(m_reader.get()) != nullptr) {
        return box;
    }
    const Box whole = wholeBox(m_header.size);
    return {whole.x, m_rowUnit ? box.y : whole.y, box.z};
}

/// Few enough to be still in the processor's cache when they are put in order, but one for each core, and whole chunks.
std::int64_t ImageStack::slicesPerSlab(const Box& part) const {
    constexpr std::int64_t bytesPerCore = 2 << 20;
    constexpr std::int64_t mostBytes = 192 << 20;
    if (m_frames.size() > 1) {
        return 1;
    }
    const std::int64_t sliceBytes = denseStrides(part).z * static_cast<std::int64_t>(bytesPerValue(m_header.type));
    const std::int64_t layer = std::max<std::int64_t>(m_rowUnit ? m_rowUnit->z : m_header.slicesPerRead, 1);
    const std::int64_t wanted = tbb::this_task_arena::max_concurrency() * ceilDivide(bytesPerCore, sliceBytes);
    return std::min(ceilDivide(wanted, layer) * layer, ceilDivide(mostBytes, sliceBytes));
}

void ImageStack::readSlabs(const Box& box, const Strided& target, const Progress& progress) {
    const Box part = partToRead(box);
    const std::int64_t step = slicesPerSlab(part);
    const bool isInPlace = part == box && target.strides == denseStrides(box);
    Array buffer({isInPlace ? 0 : std::min(step, box.z.count()), part.y.count(), part.x.count()}, m_header.type);
    const Strided buffered{buffer.bytes(), denseStrides(part), m_header.type};
    for (std::int64_t z = box.z.begin, end = 0; z < box.z.end; z = end) {
        end = std::min((z / step + 1) * step, box.z.end);
        progress(static_cast<double>(z - box.z.begin) / static_cast<double>(box.z.count()));
        const Strided place = target.from({0, 0, z - box.z.begin});
        readSlab({part.x, part.y, {z, end}}, end < box.z.end, isInPlace ? place.first : buffered.first);
        if (!isInPlace) {
            copyValues(buffered.from({box.x.begin - part.x.begin, box.y.begin - part.y.begin, 0}), place,
                       {box.x.count(), box.y.count(), end - z});
        }
    }
}

void ImageStack::readSlab(const Box& slab, bool continues, std::byte* voxels) {
    const bool areFrames = m_frames.size() > 1;
    const Frame frame = m_frames.at(areFrames ? slab.z.begin : 0);
    const IndexRange slices = areFrames ? IndexRange{0, 1} : slab.z;
    if (auto* const chunked = dynamic_cast<ChunkedReader*>(m_reader.get())) {
        chunked->readBox({frame, {slab.x, slab.y, slices}, continues && !areFrames}, voxels, ignoreProgress);
    } else if (m_rowUnit) {
        dynamic_cast<RowReader&>(*m_reader).readRows(frame, slab.y, slices, voxels);
    } else {
        m_reader->readSlices(frame, slices, voxels);
    }
}

} // namespace raysum::scans
