#include "gpu/CudaStatistics.h"

#include "core/cpu/ParallelChunks.h"
#include "core/statistics/CpuStatistics.h"
#include "gpu/kernels/statistics/Kernels.h"
#include "gpu/runtime/Check.h"

namespace raysum::gpu {
namespace {

constexpr std::string_view doing = "measuring";

class StreamedMeasurer final : public CpuStatistics {
public:
    StreamedMeasurer(const Volume& volume, MakeRestricted makeRestricted)
        : CpuStatistics(volume), m_makeRestricted(std::move(makeRestricted)) {}

    std::unique_ptr<Projector> masked(const Selection& selection, const Progress& /*progress*/) override {
        return m_makeRestricted(selection, nullptr);
    }

private:
    MakeRestricted m_makeRestricted;
};

/// A call borrows its working memory, and leaves the stream idle whenever it calls back.
class CudaStatistics final : public StatisticsCalculator {
public:
    CudaStatistics(Volume volume, std::shared_ptr<DeviceVolume> resident, Pools pools, MeasureCache& cache,
                   MakeRestricted makeRestricted)
        : m_volume(std::move(volume)), m_resident(std::move(resident)), m_pools(std::move(pools)), m_cache(cache),
          m_makeRestricted(std::move(makeRestricted)) {}

    Statistics statistics(const Selection& selection, const Progress& progress) override {
        const auto [selected, mask] = select(selection, progress);
        Moments moments;
        if (!selected.selection.isEmpty()) {
            const auto parts = m_pools.device.acquire<Moments>({momentsPartCount(selected)}, "the statistics");
            launchMoments(selected, parts.get(), m_stream.get());
            fetch(parts.get(), std::span(&moments, 1));
        }
        return statisticsOf(moments, m_volume);
    }

    Histogram histogram(const Selection& selection, const Interval& range, int binCount,
                        const Progress& progress) override {
        const RawValueBins bins(m_volume.rescale, range, binCount);
        auto [selected, mask] = select(selection, progress);
        selected.selection.values = bins.covered(selected.selection.values);
        std::vector<std::int64_t> counts(binCount);
        if (!selected.selection.isEmpty()) {
            const std::span starts(bins.starts());
            const auto deviceStarts = m_pools.device.acquire<double>({std::ssize(starts)}, "the histogram");
            const auto totals = m_pools.device.acquire<unsigned long long>({binCount}, "the histogram");
            check(cudaMemcpyAsync(deviceStarts.get(), starts.data(), starts.size_bytes(), cudaMemcpyHostToDevice,
                                  m_stream.get()),
                  doing);
            check(cudaMemsetAsync(totals.get(), 0, std::span(counts).size_bytes(), m_stream.get()), doing);
            launchHistogram({selected, starts, deviceStarts.get(), totals.get()}, m_stream.get());
            fetch(totals.get(), std::span(counts));
        }
        return bins.histogramOf(std::move(counts));
    }

    void listVoxels(const Selection& selection, const TakeVoxels& take, const Progress& progress) override {
        const auto [selected, mask] = select(selection, progress);
        if (selected.selection.isEmpty()) {
            return;
        }
        const IndexRange all = selected.indices();
        const auto fitting = static_cast<std::int64_t>(m_pools.budget->roomBytes() / 4 / sizeof(std::int64_t));
        const std::int64_t chunk = std::min(all.count(), std::clamp<std::int64_t>(fitting, 1 << 10, 1 << 22));
        const auto list = m_pools.device.acquire<std::int64_t>({chunk}, "the list of voxels");
        const auto deviceCount = m_pools.device.acquire<int>({1}, "the list of voxels");
        ListJob job{selected, blockOf(all, chunk, 0), list.get(), deviceCount.get()};
        const std::size_t workingBytes = listWorkingBytes(job);
        const auto working = m_pools.device.acquireBytes(workingBytes, "the list of voxels");
        std::vector<std::int64_t> indices;
        for (std::int64_t block = 0; block * chunk < all.count(); ++block) {
            progress(static_cast<double>(block * chunk) / static_cast<double>(all.count()));
            job.indices = blockOf(all, chunk, block);
            launchCompactIndices(job, {working.get(), workingBytes}, m_stream.get());
            int count = 0;
            fetch(deviceCount.get(), std::span(&count, 1));
            if (count > 0) {
                indices.resize(count);
                fetch(list.get(), std::span(indices));
                take(indices);
            }
        }
    }

    std::unique_ptr<Projector> masked(const Selection& selection, const Progress& progress) override {
        if (selection == Selection{}) {
            return m_makeRestricted(selection, m_resident);
        }
        const auto [selected, mask] = select(selection, progress);
        const auto copy = unusedCopy();
        if (copy) {
            launchMaskedCopy(selected, copy->grid(), copy->bytes(), m_stream.get());
            m_stream.finish(doing);
        }
        return m_makeRestricted(selection, copy);
    }

    [[nodiscard]] BackendKind backend() const override { return BackendKind::Cuda; }

private:
    struct Selected {
        SelectedVoxels voxels;
        std::shared_ptr<DeviceVolume> mask; ///< Stays, though a callback may measure with another one.
    };

    Selected select(const Selection& selection, const Progress& progress) {
        const RawValueSelection stored(selection, m_volume);
        if (!selection.mask) {
            return {{m_resident->grid(), stored}};
        }
        if (m_cache.mask.lock() != selection.mask) {
            m_cache.mask.reset();
            m_cache.maskBits.reset();
            auto bits = std::make_shared<DeviceVolume>(maskBits(*selection.mask, progress), m_pools);
            bits->upload({0, m_volume.size().z}, ignoreProgress);
            m_cache.maskBits = std::move(bits);
            m_cache.mask = selection.mask;
        }
        return {{m_resident->grid(), stored, m_cache.maskBits->grid()}, m_cache.maskBits};
    }

    /// Room for a float copy that no projector uses; none where the device is too full.
    std::shared_ptr<DeviceVolume> unusedCopy() {
        if (const auto idle = std::ranges::find(m_cache.copies, 1, &std::shared_ptr<DeviceVolume>::use_count);
            idle != m_cache.copies.end()) {
            return *idle;
        }
        const Array outline(m_volume.voxels.shape(), exactFloatType(m_volume.voxels.type()), nullptr);
        if (!DeviceVolume::fits(outline, m_pools.budget->roomBytes())) {
            return nullptr;
        }
        return m_cache.copies.emplace_back(std::make_shared<DeviceVolume>(outline, m_pools));
    }

    /// Waits for the queued work.
    template <typename T>
    void fetch(const void* device, std::span<T> host) const {
        check(cudaMemcpyAsync(host.data(), device, host.size_bytes(), cudaMemcpyDeviceToHost, m_stream.get()), doing);
        m_stream.finish(doing);
    }

    Volume m_volume;
    std::shared_ptr<DeviceVolume> m_resident;
    Pools m_pools;
    MeasureCache& m_cache;
    MakeRestricted m_makeRestricted;
    Stream m_stream;
};

} // namespace

std::unique_ptr<StatisticsCalculator> makeCudaStatistics(const Volume& volume, std::shared_ptr<DeviceVolume> resident,
                                                         const Pools& pools, MeasureCache& cache,
                                                         MakeRestricted makeRestricted) {
    if (!resident) {
        return std::make_unique<StreamedMeasurer>(volume, std::move(makeRestricted));
    }
    return std::make_unique<CudaStatistics>(volume, std::move(resident), pools, cache, std::move(makeRestricted));
}

} // namespace raysum::gpu
