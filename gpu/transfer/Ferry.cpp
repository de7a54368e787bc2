#include "gpu/transfer/Ferry.h"

#include "gpu/runtime/Check.h"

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
    const auto grain = static_cast<std::size_t>(ceilDivide(grainBytes, paddedBytes));
    tbb::parallel_for(tbb::blocked_range(rows.begin, rows.end, grain), [&](const auto& range) {
        for (std::int64_t row = range.begin(); row < range.end(); ++row) {
            const auto [z, y] = std::div(row, box.y.count());
            const std::int64_t first = ((box.z.begin + z) * size.y + box.y.begin + y) * size.x + box.x.begin;
            std::byte* padding =
                std::copy_n(voxels.bytes() + first * voxelBytes, rowBytes, target + (row - rows.begin) * paddedBytes);
            std::fill_n(padding, paddedBytes - rowBytes, std::byte{});
        }
    });
}

void copyInParallel(const std::byte* source, std::size_t byteCount, std::byte* target) {
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, byteCount, grainBytes), [&](const auto& range) {
        std::copy_n(source + range.begin(), range.size(), target + range.begin());
    });
}

} // namespace

VoxelGrid paddedGrid(const Size3& size, ValueType type, const std::byte* bytes) {
    const auto voxelBytes = static_cast<std::int64_t>(bytesPerValue(type));
    // Rows start on a cache line where that wastes less than an eighth of the memory.
    constexpr std::int64_t cacheLine = 128;
    const std::int64_t unit = (size.x * voxelBytes >= 8 * cacheLine ? cacheLine : packetBytes) / voxelBytes;
    const std::int64_t rowStride = ceilDivide(size.x, unit) * unit;
    return {bytes, type, size, {1, rowStride, rowStride * size.y}};
}

std::size_t byteCountOf(const VoxelGrid& grid) {
    return byteCountOf({grid.size.z, grid.strides.z}, bytesPerValue(grid.type));
}

Size3 sizeOf(const Array& voxels) {
    return {voxels.shape().at(2), voxels.shape().at(1), voxels.shape().at(0)};
}

Size3 sizeOf(const Box& box) {
    return {box.x.count(), box.y.count(), box.z.count()};
}

/// The two pinned buffers of one call. Load n travels in buffer n % 2, on that buffer's stream.
class Ferry::Trip {
public:
    Trip(const Ferry& ferry, std::size_t loadBytes)
        : m_streams(ferry.m_streams), m_loadBytes(loadBytes),
          m_bytes(ferry.m_pinned.lendBytes(2 * loadBytes, "a copy")) {}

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
        m_streams.at(load % 2).finish(doing);
        return m_bytes.get() + load % 2 * m_loadBytes;
    }

    void send(std::size_t load, std::byte* target, const std::byte* source, std::size_t byteCount) const {
        check(cudaMemcpyAsync(target, source, byteCount, cudaMemcpyDefault, m_streams.at(load % 2).get()), doing);
    }

private:
    const std::array<Stream, 2>& m_streams;
    std::size_t m_loadBytes;
    std::shared_ptr<std::byte> m_bytes;
};

Ferry::Ferry(BufferPool pinned, std::size_t mostBytes)
    : m_pinned(std::move(pinned)), m_loadBytes(std::clamp<std::size_t>(mostBytes, grainBytes, fullLoadBytes)) {}

void Ferry::upload(const Array& voxels, const Box& box, std::byte* device, const Progress& progress) const {
    const std::size_t rowBytes = byteCountOf(paddedGrid({box.x.count(), 1, 1}, voxels.type()));
    const std::size_t loadBytes = std::max(m_loadBytes, rowBytes);
    const auto rowsPerLoad = static_cast<std::int64_t>(loadBytes / rowBytes);
    const std::int64_t rowCount = box.y.count() * box.z.count();
    const Trip trip(*this, loadBytes);
    for (std::int64_t load = 0; load * rowsPerLoad < rowCount; ++load) {
        const IndexRange rows{load * rowsPerLoad, std::min((load + 1) * rowsPerLoad, rowCount)};
        std::byte* buffer = trip.buffer(load);
        gatherRows(voxels, box, rows, static_cast<std::int64_t>(rowBytes), buffer);
        trip.send(load, device + rows.begin * rowBytes, buffer, rows.count() * rowBytes);
        progress(static_cast<double>(rows.end) / static_cast<double>(rowCount));
    }
    for (const Stream& stream : m_streams) {
        stream.finish(doing);
    }
}

void Ferry::download(const std::byte* device, std::size_t byteCount, std::byte* host) const {
    const Trip trip(*this, m_loadBytes);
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
