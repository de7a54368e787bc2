#include "gpu/transfer/StagedCopier.h"

#include "core/cpu/ParallelChunks.h"
#include "gpu/runtime/Check.h"
#include "gpu/runtime/Event.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>

#include <algorithm>

namespace raysum::gpu {
namespace {

constexpr std::string_view doing = "copying between the computer and the GPU";

// One core copies memory more slowly than the bus takes it, so each takes this much at a time.
constexpr std::int64_t grainBytes = 1 << 17;

/// Copies some of a box's rows, which are counted through all its slices.
void gatherRows(const Array& voxels, const Box& box, IndexRange rows, std::int64_t paddedBytes, std::byte* target) {
    const Size3 size = sizeOf(voxels);
    const auto voxelBytes = static_cast<std::int64_t>(bytesPerValue(voxels.type()));
    const std::int64_t rowBytes = box.x.count() * voxelBytes;
    for (std::int64_t row = rows.begin; row < rows.end; ++row) {
        const auto [z, y] = std::div(row, box.y.count());
        const std::int64_t first = ((box.z.begin + z) * size.y + box.y.begin + y) * size.x + box.x.begin;
        std::byte* padding =
            std::copy_n(voxels.bytes() + first * voxelBytes, rowBytes, target + (row - rows.begin) * paddedBytes);
        std::fill_n(padding, paddedBytes - rowBytes, std::byte{});
    }
}

void copyInParallel(const std::byte* source, std::size_t byteCount, std::byte* target) {
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, byteCount, grainBytes), [&](const auto& range) {
        std::copy_n(source + range.begin(), range.size(), target + range.begin());
    });
}

/// A pipeline two chunks deep: the next chunk is started while the last cores finish one, so that none waits.
void forEachChunk(IndexRange chunks, const std::function<void(std::int64_t chunk)>& fillAndSend) {
    using enum tbb::filter_mode;
    std::int64_t next = chunks.begin;
    const auto take = [&](tbb::flow_control& flow) {
        if (next == chunks.end) {
            flow.stop();
        }
        return next++;
    };
    const auto work = [&](std::int64_t chunk) {
        fillAndSend(chunk);
        return chunk;
    };
    tbb::parallel_pipeline(2, tbb::make_filter<void, std::int64_t>(serial_in_order, take) &
                                  tbb::make_filter<std::int64_t, std::int64_t>(parallel, work) &
                                  tbb::make_filter<std::int64_t, void>(serial_in_order, [](std::int64_t) {}));
}

} // namespace

/// The pinned buffers of one call. Chunk n goes through buffer n % bufferCount.
class StagedCopier::Transfer {
public:
    Transfer(const StagedCopier& copier, std::size_t bufferCount, std::size_t chunkBytes)
        : m_stream(copier.m_stream), m_slotBytes(chunkBytes), m_copied(bufferCount),
          m_bytes(copier.m_pinned.acquireBytes(bufferCount * chunkBytes, "a copy")) {}

    // After a cancellation, a chunk may still be in flight.
    ~Transfer() { ignoreFailure(cudaStreamSynchronize(m_stream.get())); }

    Transfer(const Transfer&) = delete;
    Transfer& operator=(const Transfer&) = delete;

    /// Waits until the chunk's buffer is idle.
    [[nodiscard]] std::byte* buffer(std::size_t chunk) const {
        const std::size_t index = chunk % m_copied.size();
        m_copied[index].wait(doing);
        return m_bytes.get() + index * m_slotBytes;
    }

    void send(std::size_t chunk, std::byte* target, const std::byte* source, std::size_t byteCount) const {
        check(cudaMemcpyAsync(target, source, byteCount, cudaMemcpyDefault, m_stream.get()), doing);
        m_copied[chunk % m_copied.size()].record(m_stream, doing);
    }

private:
    const Stream& m_stream;
    std::size_t m_slotBytes;
    std::vector<Event> m_copied;
    std::shared_ptr<std::byte> m_bytes;
};

StagedCopier::StagedCopier(BufferPool pinned, std::size_t mostBytes)
    : m_pinned(std::move(pinned)), m_slotBytes(std::clamp<std::size_t>(mostBytes, grainBytes, fullSlotBytes)) {}

void StagedCopier::upload(const Array& voxels, const Box& box, std::byte* device, const Progress& progress) const {
    const std::size_t rowBytes = byteCountOf(pitchedLayout({box.x.count(), 1, 1}, voxels.type()));
    constexpr std::int64_t mostBuffers = 4; // Two are being filled, one is being copied, and one waits for the bus.
    constexpr std::int64_t chunksPerReport = 16;
    const std::size_t chunkBytes = std::max(m_slotBytes, rowBytes);
    const auto rowsPerChunk = static_cast<std::int64_t>(chunkBytes / rowBytes);
    const auto rowsPerGrain = std::max<std::size_t>(1, grainBytes / rowBytes);
    const IndexRange allRows{0, box.y.count() * box.z.count()};
    const IndexRange allChunks{0, ceilDivide(allRows.count(), rowsPerChunk)};
    const Transfer transfer(*this, m_slotBytes == fullSlotBytes ? mostBuffers : 2, chunkBytes);
    const auto fillAndSend = [&](std::int64_t chunk) {
        const IndexRange rows = blockOf(allRows, rowsPerChunk, chunk);
        std::byte* buffer = transfer.buffer(chunk);
        tbb::parallel_for(tbb::blocked_range(rows.begin, rows.end, rowsPerGrain), [&](const auto& part) {
            gatherRows(voxels, box, {part.begin(), part.end()}, static_cast<std::int64_t>(rowBytes),
                       buffer + (part.begin() - rows.begin) * rowBytes);
        });
        transfer.send(chunk, device + rows.begin * rowBytes, buffer, rows.count() * rowBytes);
    };
    for (std::int64_t round = 0; round * chunksPerReport < allChunks.end; ++round) {
        const IndexRange chunks = blockOf(allChunks, chunksPerReport, round);
        forEachChunk(chunks, fillAndSend);
        progress(static_cast<double>(chunks.end) / static_cast<double>(allChunks.end));
    }
    m_stream.finish(doing);
}

void StagedCopier::download(const std::byte* device, std::size_t byteCount, std::byte* host) const {
    const Transfer transfer(*this, 2, m_slotBytes);
    const auto bytesOf = [&](std::size_t chunk) { return std::min(m_slotBytes, byteCount - chunk * m_slotBytes); };
    const auto fetch = [&](std::size_t chunk) {
        if (chunk * m_slotBytes < byteCount) {
            transfer.send(chunk, transfer.buffer(chunk), device + chunk * m_slotBytes, bytesOf(chunk));
        }
    };
    fetch(0);
    for (std::size_t chunk = 0; chunk * m_slotBytes < byteCount; ++chunk) {
        fetch(chunk + 1);
        copyInParallel(transfer.buffer(chunk), bytesOf(chunk), host + chunk * m_slotBytes);
    }
}

} // namespace raysum::gpu
