#include "io/formats/zarr/ArrayReader.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/compute/FreeMemory.h"
#include "core/cpu/ParallelChunks.h"
#include "io/formats/zarr/ChunkFiles.h"
#include "io/support/FrameMetadata.h"
#include "io/support/MessageText.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cstring>

namespace raysum::zarr {
namespace {

/// The voxels that a chunk and a box share.
struct Overlap {
    Size3 size;
    std::byte* target = nullptr;
    Size3 targetStrides;
};

/// Calls `use` with each row of the overlap, and the row's indices along y and z.
template <typename T, typename Use>
void forEachRow(const Overlap& overlap, const Use& use) {
    for (std::int64_t z = 0; z < overlap.size.z; ++z) {
        for (std::int64_t y = 0; y < overlap.size.y; ++y) {
            use(reinterpret_cast<T*>(overlap.target) + z * overlap.targetStrides.z + y * overlap.targetStrides.y, y, z);
        }
    }
}

template <typename T>
void copyOverlap(const T* chunk, const Size3& strides, const Overlap& overlap) {
    forEachRow<T>(overlap, [&, width = overlap.size.x, step = strides.x](T* row, std::int64_t y, std::int64_t z) {
        const T* const source = chunk + z * strides.z + y * strides.y;
        if (step == 1) {
            std::memcpy(row, source, width * sizeof(T));
            return;
        }
        for (std::int64_t x = 0; x < width; ++x) {
            row[x] = source[x * step];
        }
    });
}

template <typename T>
void fillOverlap(T value, const Overlap& overlap) {
    const T* const first = reinterpret_cast<const T*>(overlap.target);
    forEachRow<T>(overlap, [&, width = overlap.size.x](T* row, std::int64_t /*y*/, std::int64_t /*z*/) {
        if (row == first) {
            std::fill_n(row, width, value);
        } else {
            std::memcpy(row, first, width * sizeof(T));
        }
    });
}

class ArrayReader final : public ChunkedReader {
public:
    ArrayReader(ImageInfo info, ArrayLayout layout, Dimensions dimensions)
        : ChunkedReader(std::move(info)), m_dimensions(std::move(dimensions)),
          m_chunkSize(m_dimensions.alongAxes(layout.chunkShape)),
          m_strides(m_dimensions.alongAxes(layout.chunkStrides, 0)), m_chunkVoxels(elementCount(layout.chunkShape)),
          m_voxelBytes(static_cast<std::int64_t>(bytesPerValue(header().type))), m_files(std::move(layout)) {}

    void readBox(const Request& request, std::byte* voxels, const Progress& progress) override {
        if (componentCount(request) == 1) {
            readChunks(request, voxels, progress);
            return;
        }
        const std::int64_t count = elementCount(shapeOf(sizeOf(request.box)));
        Array planes({componentCount(request), count}, header().type);
        readChunks(request, planes.bytes(), progress);
        copyLuminance(planes.bytes(), header().type, {.step = count}, std::span(voxels, count * m_voxelBytes));
    }

private:
    struct Worker {
        ChunkDecoder decoder;
        Array chunk;
        Shape position; ///< Of that chunk.
    };

    [[nodiscard]] std::int64_t componentCount(const Request& request) const {
        return m_dimensions.color && !request.frame.color ? 3 : 1;
    }

    void readChunks(const Request& request, std::byte* voxels, const Progress& progress) {
        Box chunks;
        for (const Axis axis : allAxes) {
            chunks[axis] = {request.box[axis].begin / m_chunkSize[axis],
                            ceilDivide(request.box[axis].end, m_chunkSize[axis])};
        }
        const Size3 counts = sizeOf(chunks);
        const int threads = planMemory(request, chunks);
        const auto run = [&] {
            constexpr double voxelsPerFile = 1e4; // As long as it takes to look for one.
            runInChunks(counts.x * counts.y * counts.z, static_cast<double>(m_chunkVoxels) + voxelsPerFile, progress,
                        [&](std::int64_t task) {
                            readChunk(request,
                                      {chunks.x.begin + task % counts.x, chunks.y.begin + task / counts.x % counts.y,
                                       chunks.z.begin + task / counts.x / counts.y},
                                      voxels);
                        });
        };
        if (threads < tbb::this_task_arena::max_concurrency()) {
            tbb::task_arena(threads).execute(run);
        } else {
            run();
        }
        if (!request.continues) {
            m_kept.clear();
            m_workers.clear();
        }
    }

    /// Decides how many chunks may be kept for the next box, and returns how many may be decoded at once.
    int planMemory(const Request& request, const Box& chunks) {
        constexpr std::int64_t bytesToKeepOne = 256;
        if (request.frame != m_keptFrame || chunks.z.begin != m_keptLayer) {
            m_kept.clear();
        }
        m_keptFrame = request.frame;
        m_keptLayer = chunks.z.begin;
        const std::int64_t chunkBytes = m_chunkVoxels * m_voxelBytes + bytesToKeepOne;
        const std::int64_t boxBytes = elementCount(shapeOf(sizeOf(request.box))) * m_voxelBytes;
        const std::int64_t spareChunks = std::max<std::int64_t>(0, freeMemoryBytes() - boxBytes) / chunkBytes;
        const bool cutsLayer = request.continues && request.box.z.end % m_chunkSize.z != 0;
        // A third each for the chunks that are kept, for those that are being decoded, and for the caller.
        m_mostKept = cutsLayer ? (spareChunks + std::ssize(m_kept)) / 3 : 0;
        return static_cast<int>(std::clamp<std::int64_t>(spareChunks / 6, 1, tbb::this_task_arena::max_concurrency()));
    }

    /// Copies what the box holds of the chunk with these indices along x, y and z.
    void readChunk(const Request& request, const Size3& chunk, std::byte* voxels) {
        const ArrayLayout& layout = m_files.layout();
        const Size3 boxSize = sizeOf(request.box);
        Overlap overlap{.target = voxels, .targetStrides = {1, boxSize.x, boxSize.x * boxSize.y}};
        Shape first(layout.shape.size(), 0); // The overlap's first value in the array.
        for (const Axis axis : allAxes) {
            const std::int64_t begin = std::max(request.box[axis].begin, chunk[axis] * m_chunkSize[axis]);
            overlap.size[axis] = std::min(request.box[axis].end, (chunk[axis] + 1) * m_chunkSize[axis]) - begin;
            overlap.target += (begin - request.box[axis].begin) * overlap.targetStrides[axis] * m_voxelBytes;
            if (const std::optional<std::size_t> dimension = m_dimensions.space[axis]) {
                first[*dimension] = begin;
            }
        }
        for (std::int64_t frame = request.frame.index; const std::size_t dimension : m_dimensions.frames) {
            first[dimension] = frame % layout.shape[dimension];
            frame /= layout.shape[dimension];
        }
        const bool keeps = request.continues && (chunk.z + 1) * m_chunkSize.z > request.box.z.end;
        for (std::int64_t component = 0; component < componentCount(request); ++component) {
            if (m_dimensions.color) {
                first[*m_dimensions.color] = component + request.frame.color.value_or(0);
            }
            readOverlap(first, overlap, keeps);
            overlap.target += boxSize.z * overlap.targetStrides.z * m_voxelBytes;
        }
    }

    void readOverlap(const Shape& first, const Overlap& overlap, bool keeps) {
        const ArrayLayout& layout = m_files.layout();
        Shape position = first;
        std::int64_t offset = 0;
        for (std::size_t dimension = 0; dimension < first.size(); ++dimension) {
            position[dimension] /= layout.chunkShape[dimension];
            offset += first[dimension] % layout.chunkShape[dimension] * layout.chunkStrides[dimension];
        }
        Worker& worker = m_workers.local();
        if (worker.position != position && !takeKept(position, worker)) {
            const std::optional<ChunkFiles::Location> location = m_files.find(position);
            if (!location) {
                visitVoxelType(header().type,
                               [&]<typename T>(T) { fillOverlap(static_cast<T>(layout.fillValue), overlap); });
                return;
            }
            if (liesInPlace(overlap)) {
                m_files.read(*location, worker.decoder, overlap.target);
                return;
            }
            worker.position.clear();
            if (worker.chunk.count() == 0) {
                worker.chunk = Array({m_chunkVoxels}, header().type);
            }
            m_files.read(*location, worker.decoder, worker.chunk.bytes());
            worker.position = position;
        }
        visitVoxelType(header().type,
                       [&]<typename T>(T) { copyOverlap(worker.chunk.as<T>().data() + offset, m_strides, overlap); });
        if (keeps) {
            keep(worker);
        }
    }

    /// Whether the overlap is a whole chunk, whose voxels lie in the box as they do in the chunk.
    [[nodiscard]] bool liesInPlace(const Overlap& overlap) const {
        return overlap.size.x * overlap.size.y * overlap.size.z == m_chunkVoxels &&
               std::ranges::all_of(allAxes, [&](Axis axis) {
                   return overlap.size[axis] == 1 || m_strides[axis] == overlap.targetStrides[axis];
               });
    }

    bool takeKept(const Shape& position, Worker& worker) {
        const std::scoped_lock lock(m_mutex);
        const auto kept = m_kept.extract(position);
        if (kept) {
            worker.chunk = kept.mapped();
            worker.position = position;
        }
        return !kept.empty();
    }

    void keep(Worker& worker) {
        const std::scoped_lock lock(m_mutex);
        if (std::ssize(m_kept) < m_mostKept) {
            const std::optional<std::size_t> z = m_dimensions.space.z;
            m_keptLayer = z ? worker.position[*z] : 0;
            m_kept[std::exchange(worker.position, {})] = std::exchange(worker.chunk, {});
        }
    }

    Dimensions m_dimensions;
    Size3 m_chunkSize;
    Size3 m_strides; ///< Within a chunk.
    std::int64_t m_chunkVoxels;
    std::int64_t m_voxelBytes;
    ChunkFiles m_files;
    tbb::enumerable_thread_specific<Worker> m_workers;

    // Decoded chunks that the last box ended within, by their position.
    std::mutex m_mutex;
    std::map<Shape, Array> m_kept;
    std::int64_t m_mostKept = 0;
    std::int64_t m_keptLayer = 0;
    Frame m_keptFrame;
};

/// Chunks that are not stored cost nothing on the disk, so no file bounds what the metadata may claim.
void requireBelievableSize(const ImageInfo& header, const Size3& chunk) {
    constexpr std::int64_t longestSide = 1 << 24;
    constexpr std::int64_t mostBytes = std::int64_t{1} << 46U;
    constexpr std::int64_t mostSmallChunks = 1 << 20;
    constexpr std::int64_t smallChunkVoxels = 512;
    const Size3& size = header.size;
    if (std::max({size.x, size.y, size.z}) > longestSide || header.bytesPerSlice() * size.z > mostBytes) {
        throw Error(
            formatted("its metadata announce {}×{}×{} voxels, but at most {} along an axis and {} in all are read",
                      size.x, size.y, size.z, longestSide, byteSize(mostBytes)));
    }
    const std::int64_t count = ceilDivide(size.x, chunk.x) * ceilDivide(size.y, chunk.y) * ceilDivide(size.z, chunk.z);
    if (count > mostSmallChunks && size.x * size.y * size.z / count < smallChunkVoxels) {
        throw Error(formatted("it has {} chunks of fewer than {} voxels, but at most {} such are read", count,
                              smallChunkVoxels, mostSmallChunks));
    }
}

} // namespace

Size3 Dimensions::alongAxes(const Shape& sizes, std::int64_t withoutDimension) const {
    Size3 result;
    for (const Axis axis : allAxes) {
        const std::optional<std::size_t> dimension = space[axis];
        result[axis] = dimension ? sizes[*dimension] : withoutDimension;
    }
    return result;
}

std::unique_ptr<ImageReader> openArray(ImageInfo header, ArrayLayout layout, Dimensions dimensions) {
    const Size3 chunk = dimensions.alongAxes(layout.chunkShape);
    header.size = dimensions.alongAxes(layout.shape);
    header.type = layout.voxelType();
    header.slicesPerRead = chunk.z;
    requireBelievableSize(header, chunk);
    std::int64_t frameCount = 1;
    for (const std::size_t dimension : dimensions.frames) {
        frameCount *= layout.shape[dimension];
    }
    if (!std::in_range<int>(frameCount)) {
        throw Error(formatted("its metadata announce {} frames, which is more than any store holds", frameCount));
    }
    header.frameCount = static_cast<int>(frameCount);
    if (layout.sample.kind == SampleType::Kind::Unsigned && header.rescale == Rescale()) {
        header.hounsfield = false; // Which spares a look at its middle slice.
    }
    if (dimensions.color) {
        markAsColor(header);
    }
    return std::make_unique<ArrayReader>(std::move(header), std::move(layout), std::move(dimensions));
}

} // namespace raysum::zarr
