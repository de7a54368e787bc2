#include "gpu/transfer/Ferry.h"

#include "core/cpu/Chunks.h"
#include "gpu/runtime/Check.h"
#include "gpu/runtime/Event.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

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

} // namespace

/// The pinned buffers of one call. Load n travels in buffer n % bufferCount, and loads take turns on the two streams.
class Ferry::Trip {
public:
    Trip(const Ferry& ferry, std::size_t bufferCount, std::size_t loadBytes)
        : m_streams(ferry.m_streams), m_loadBytes(loadBytes), m_arrivals(bufferCount),
          m_bytes(ferry.m_pinned.lendBytes(bufferCount * loadBytes, "a copy")) {}

    // After a cancellation, a load may still be on its way.
    ~Trip() {
        for (const Stream& stream : m_streams) {
            ignoreFailure(cudaStreamSynchronize(stream.get()));
        }
    }

    Trip(const Trip&) = delete;
    Trip& operator=(const Trip&) = delete;

    /// Waits until the load's buffer is at rest.
    [[nodiscard]] std::byte* buffer(std::size_t load) const {
        const std::size_t index = load % m_arrivals.size();
        m_arrivals[index].wait(doing);
        return m_bytes.get() + index * m_loadBytes;
    }

    void send(std::size_t load, std::byte* target, const std::byte* source, std::size_t byteCount) const {
        const Stream& stream = m_streams.at(load % 2);
        check(cudaMemcpyAsync(target, source, byteCount, cudaMemcpyDefault, stream.get()), doing);
        m_arrivals[load % m_arrivals.size()].place(stream, doing);
    }

private:
    const std::array<Stream, 2>& m_streams;
    std::size_t m_loadBytes;
    std::vector<Event> m_arrivals;
    std::shared_ptr<std::byte> m_bytes;
};

Ferry::Ferry(BufferPool pinned, std::size_t mostBytes)
    : m_pinned(std::move(pinned)), m_loadBytes(std::clamp<std::size_t>(mostBytes, grainBytes, fullLoadBytes)) {}

void Ferry::upload(const Array& voxels, const Box& box, std::byte* device, const Progress& progress) const {
    const std::size_t rowBytes = byteCountOf(paddedGrid({box.x.count(), 1, 1}, voxels.type()));
    // Each core fills and sends buffers of its own, so the bus has a queue of them while one core is held up.
    constexpr std::size_t mostBuffers = 16;
    const std::size_t loadBytes = std::max(2 * m_loadBytes / mostBuffers, rowBytes);
    const auto bufferCount = static_cast<std::int64_t>(std::max<std::size_t>(2, 2 * m_loadBytes / loadBytes));
    const auto rowsPerLoad = static_cast<std::int64_t>(loadBytes / rowBytes);
    const IndexRange allRows{0, box.y.count() * box.z.count()};
    const IndexRange allLoads{0, ceilDivide(allRows.count(), rowsPerLoad)};
    const Trip trip(*this, bufferCount, loadBytes);
    for (std::int64_t round = 0; round * bufferCount < allLoads.end; ++round) {
        const IndexRange loads = blockOf(allLoads, bufferCount, round);
        tbb::parallel_for(loads.begin, loads.end, [&](std::int64_t load) {
            const IndexRange rows = blockOf(allRows, rowsPerLoad, load);
            std::byte* buffer = trip.buffer(load);
            gatherRows(voxels, box, rows, static_cast<std::int64_t>(rowBytes), buffer);
            trip.send(load, device + rows.begin * rowBytes, buffer, rows.count() * rowBytes);
        });
        progress(static_cast<double>(loads.end) / static_cast<double>(allLoads.end));
    }
    for (const Stream& stream : m_streams) {
        stream.finish(doing);
    }
}

void Ferry::download(const std::byte* device, std::size_t byteCount, std::byte* host) const {
    const Trip trip(*this, 2, m_loadBytes);
    const auto bytesOf = [&](std::size_t load) { return std::min(m_loadBytes, byteCount - load * m_loadBytes); };
    const auto fetch = [&](std::size_t load) {
        if (load * m_loadBytes < byteCount) {
            trip.send(load, trip.buffer(load), device + load * m_loadBytes, bytesOf(load));
        }
    };
    fetch(0);
    for (std::size_t load = 0; load * m_loadBytes < byteCount; ++load) {
        fetch(load + 1);
        copyInParallel(trip.buffer(load), bytesOf(load), host + load * m_loadBytes);
    }
}

} // namespace raysum::gpu
