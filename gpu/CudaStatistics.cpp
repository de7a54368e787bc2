#include "core/compute/BlockPlan.h"
#include "core/cpu/CpuBackend.h"
#include "gpu/CudaBackend.h"
#include "gpu/runtime/Check.h"
#include "gpu/transfer/PitchedLayout.h"
#include "gpu/transfer/StagedCopier.h"

namespace raysum::gpu {
namespace {

constexpr std::string_view computingStatistics = "computing statistics";

bool isOnHost(const UploadedVolume& volume) {
    return volume.voxels->memory() == MemorySpace::Host;
}

/// Waits for the queued work.
template <typename T>
void fetch(const void* device, std::span<T> host, const Stream& stream) {
    check(cudaMemcpyAsync(host.data(), device, host.size_bytes(), cudaMemcpyDeviceToHost, stream.get()),
          computingStatistics);
    stream.finish(computingStatistics);
}

} // namespace

CudaBackend::Selected CudaBackend::select(const UploadedVolume& volume, const Selection& selection,
                                          const Progress& progress) {
    const RawValueSelection stored(selection, volume);
    if (!selection.mask) {
        return {{pitchedViewOf(*volume.voxels), stored}};
    }
    std::unique_lock lock(m_mutex);
    ImagePtr bits = m_mask.lock() == selection.mask ? m_maskBits : nullptr;
    if (!bits) {
        m_maskBits.reset();
        lock.unlock();
        const Array onHost = maskBits(*selection.mask, progress);
        const auto onDevice = allocateVolume(onHost, m_pools);
        StagedCopier(m_pools.pinned, onHost.byteCount())
            .upload(onHost, wholeBox(sizeOf(onHost)), onDevice->bytes(), ignoreProgress);
        lock.lock();
        m_maskBits = bits = onDevice;
        m_mask = selection.mask;
    }
    return {{pitchedViewOf(*volume.voxels), stored, viewOf(*bits)}, bits};
}

Statistics CudaBackend::statistics(const UploadedVolume& volume, const Selection& selection, const Progress& progress) {
    if (isOnHost(volume)) {
        return CpuBackend().statistics(volume, selection, progress);
    }
    const auto [selected, bits] = select(volume, selection, progress);
    Moments moments;
    if (!selected.selection.isEmpty()) {
        const Stream& stream = threadStream();
        const auto parts = m_pools.device.acquire<Moments>({momentsPartCount(selected)}, "the statistics");
        launchMoments(selected, parts.get(), stream.get());
        fetch(parts.get(), std::span(&moments, 1), stream);
    }
    return statisticsOf(moments, volume);
}

Histogram CudaBackend::histogram(const UploadedVolume& volume, const Selection& selection, const Interval& range,
                                 int binCount, const Progress& progress) {
    if (isOnHost(volume)) {
        return CpuBackend().histogram(volume, selection, range, binCount, progress);
    }
    const RawValueBins bins(volume.rescale, range, binCount);
    auto [selected, bits] = select(volume, selection, progress);
    selected.selection.values = bins.covered(selected.selection.values);
    std::vector<std::int64_t> counts(binCount);
    if (!selected.selection.isEmpty()) {
        const Stream& stream = threadStream();
        const std::span starts(bins.starts());
        const auto deviceStarts = m_pools.device.acquire<double>({std::ssize(starts)}, "the histogram");
        const auto totals = m_pools.device.acquire<unsigned long long>({binCount}, "the histogram");
        check(cudaMemcpyAsync(deviceStarts.get(), starts.data(), starts.size_bytes(), cudaMemcpyHostToDevice,
                              stream.get()),
              computingStatistics);
        check(cudaMemsetAsync(totals.get(), 0, std::span(counts).size_bytes(), stream.get()), computingStatistics);
        launchHistogram({selected, starts, deviceStarts.get(), totals.get()}, stream.get());
        fetch(totals.get(), std::span(counts), stream);
    }
    return bins.histogramOf(std::move(counts));
}

void CudaBackend::listVoxels(const UploadedVolume& volume, const Selection& selection, const TakeVoxels& take,
                             const Progress& progress) {
    if (isOnHost(volume)) {
        CpuBackend().listVoxels(volume, selection, take, progress);
        return;
    }
    const auto [selected, bits] = select(volume, selection, progress);
    if (selected.selection.isEmpty()) {
        return;
    }
    const Stream& stream = threadStream();
    const IndexRange all = selected.indices();
    const auto fitting = static_cast<std::int64_t>(m_pools.budget->roomBytes() / 4 / sizeof(std::int64_t));
    const std::vector<IndexRange> parts = splitRange(all, std::clamp<std::int64_t>(fitting, 1 << 10, 1 << 22));
    const auto list = m_pools.device.acquire<std::int64_t>({parts.front().count()}, "the list of voxels");
    const auto deviceCount = m_pools.device.acquire<int>({1}, "the list of voxels");
    ListJob job{selected, parts.front(), list.get(), deviceCount.get()};
    const std::size_t workingBytes = listWorkingBytes(job);
    const auto working = m_pools.device.acquireBytes(workingBytes, "the list of voxels");

    std::vector<std::int64_t> indices;
    for (const IndexRange& part : parts) {
        progress(static_cast<double>(part.begin - all.begin) / static_cast<double>(all.count()));
        job.indices = part;
        launchCompactIndices(job, {working.get(), workingBytes}, stream.get());
        int count = 0;
        fetch(deviceCount.get(), std::span(&count, 1), stream);
        if (count > 0) {
            indices.resize(count);
            fetch(list.get(), std::span(indices), stream);
            take(indices);
        }
    }
}

ImagePtr CudaBackend::mask(const UploadedVolume& volume, const Selection& selection, const Progress& progress) {
    const ScalarType type = exactFloatType(volume.type);
    if (isOnHost(volume) || !volumeFits(volume.size(), type, m_pools.budget->roomBytes(m_pools.device.idleBytes()))) {
        return CpuBackend().mask(volume, selection, progress);
    }
    const auto [selected, bits] = select(volume, selection, progress);
    // From the pool, so that dragging a threshold allocates nothing.
    const std::size_t byteCount = byteCountOf(pitchedLayout(volume.size(), type));
    auto copy = std::make_shared<DeviceImage>(
        volume.size(), type, m_pools, m_pools.tracked(m_pools.device.acquireExactly(byteCount, "the selected voxels")));
    launchMaskedCopy(selected, copy->view(), copy->bytes(), threadStream().get());
    threadStream().finish(computingStatistics);
    return copy;
}

} // namespace raysum::gpu
