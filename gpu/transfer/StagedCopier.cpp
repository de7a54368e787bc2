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

/// Starts on a load while the last cores finish the one before, so that none waits. No load starts before the one two
/// ahead of it has been sent.
void forEachLoad(IndexRange loads, const std::function<void(std::int64_t load)>& fillAndSend) {
    using enum tbb::filter_mode;
    std::int64_t next = loads.begin;
    const auto take = [&](tbb::flow_control& flow) {
        if (next == loads.end) {
            flow.stop();
        }
        return next++;
    };
    const auto work = [&](std::int64_t load) {
        fillAndSend(load);
        return load;
    };
    tbb::parallel_pipeline(2, tbb::make_filter<void, std::int64_t>(serial_in_order, take) &
                                  tbb::make_filter<std::int64_t, std::int64_t>(parallel, work) &
                                  tbb::make_filter<std::int64_t, void>(serial_in_order, [](std::int64_t) {}));
}

} // namespace

/// The pinned buffers of one call. Load n travels in buffer n % bufferCount.
class StagedCopier::Transfer {
public:
    Transfer(const StagedCopier& copier, std::size_t bufferCount, std::size_t loadBytes)
        : m_stream(copier.m_stream), m_slotBytes(loadBytes), m_arrivals(bufferCount),
          m_bytes(copier.m_pinned.acquireBytes(bufferCount * loadBytes, "a copy")) {}

    // After a cancellation, a load may still be on its way.
    ~Transfer() { ignoreFailure(cudaStreamSynchronize(m_stream.get())); }

    Transfer(const Transfer&) = delete;
    Transfer& operator=(const Transfer&) = delete;

    /// Waits until the load's buffer is at rest.
    [[nodiscard]] std::byte* buffer(std::size_t load) const {
        const std::size_t index = load % m_arrivals.size();
        m_arrivals[index].wait(doing);
        return m_bytes.get() + index * m_slotBytes;
    }

    void send(std::size_t load, std::byte* target, const std::byte* source, std::size_t byteCount) const {
        check(cudaMemcpyAsync(target, source, byteCount, cudaMemcpyDefault, m_stream.get()), doing);
        m_arrivals[load % m_arrivals.size()].place(m_stream, doing);
    }

private:
    const Stream& m_stream;
    std::size_t m_slotBytes;
    std::vector<Event> m_arrivals;
    std::shared_ptr<std::byte> m_bytes;
};

StagedCopier::StagedCopier(BufferPool pinned, std::size_t mostBytes)
    : m_pinned(std::move(pinned)), m_slotBytes(std::clamp<std::size_t>(mostBytes, grainBytes, fullSlotBytes)) {}

void StagedCopier::upload(const Array& voxels, const Box& box, std::byte* device, const Progress& progress) const {
    const std::size_t rowBytes = byteCountOf(pitchedLayout({box.x.count(), 1, 1}, voxels.type()));
    constexpr std::int64_t mostBuffers = 4; // Two are being filled, one travels, and one waits for the bus.
    constexpr std::int64_t loadsPerReport = 16;
    const std::size_t loadBytes = std::max(m_slotBytes, rowBytes);
    const auto rowsPerLoad = static_cast<std::int64_t>(loadBytes / rowBytes);
    const auto rowsPerGrain = std::max<std::size_t>(1, grainBytes / rowBytes);
    const IndexRange allRows{0, box.y.count() * box.z.count()};
    const IndexRange allLoads{0, ceilDivide(allRows.count(), rowsPerLoad)};
    const Transfer transfer(*this, m_slotBytes == fullSlotBytes ? mostBuffers : 2, loadBytes);
    const auto fillAndSend = [&](std::int64_t load) {
        const IndexRange rows = blockOf(allRows, rowsPerLoad, load);
        std::byte* buffer = transfer.buffer(load);
        tbb::parallel_for(tbb::blocked_range(rows.begin, rows.end, rowsPerGrain), [&](const auto& part) {
            gatherRows(voxels, box, {part.begin(), part.end()}, static_cast<std::int64_t>(rowBytes),
                       buffer + (part.begin() - rows.begin) * rowBytes);
        });
        transfer.send(load, device + rows.begin * rowBytes, buffer, rows.count() * rowBytes);
    };
    for (std::int64_t round = 0; round * loadsPerReport < allLoads.end; ++round) {
        const IndexRange loads = blockOf(allLoads, loadsPerReport, round);
        forEachLoad(loads, fillAndSend);
        progress(static_cast<double>(loads.end) / static_cast<double>(allLoads.end));
    }
    m_stream.finish(doing);
}

void StagedCopier::download(const std::byte* device, std::size_t byteCount, std::byte* host) const {
    const Transfer transfer(*this, 2, m_slotBytes);
    const auto bytesOf = [&](std::size_t load) { return std::min(m_slotBytes, byteCount - load * m_slotBytes); };
    const auto fetch = [&](std::size_t load) {
        if (load * m_slotBytes < byteCount) {
            transfer.send(load, transfer.buffer(load), device + load * m_slotBytes, bytesOf(load));
        }
    };
    fetch(0);
    for (std::size_t load = 0; load * m_slotBytes < byteCount; ++load) {
        fetch(load + 1);
        copyInParallel(transfer.buffer(load), bytesOf(load), host + load * m_slotBytes);
    }
}

} // namespace raysum::gpu
