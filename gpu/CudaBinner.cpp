#include "gpu/CudaBinner.h"

#include "core/binning/BinningJob.h"
#include "gpu/kernels/binning/Binning.h"
#include "gpu/runtime/Check.h"
#include "gpu/transfer/StagedCopier.h"

namespace raysum::gpu {
namespace {

constexpr std::string_view doing = "sending values to voxels";
constexpr std::size_t mostAccumulatorBytes = std::size_t{1} << 30U;
constexpr std::size_t fewestAccumulatorBytes = std::size_t{1} << 18U;

/// Cuts the bytes into rows that the ferry does not pad, whatever the array's shape.
Buffer uploaded(Array array, const Pools& pools, const Progress& progress) {
    constexpr std::int64_t rowBytes = 1 << 16;
    const auto [rowCount, rest] = std::div(static_cast<std::int64_t>(array.byteCount()), rowBytes);
    Buffer buffer(MemorySpace::Device, (rowCount + 1) * rowBytes, "the values to place", pools.budget);
    const StagedCopier copier(pools.pinned, array.byteCount());
    const auto send = [&](std::int64_t first, const Size3& size, const Progress& told) {
        if (size.x * size.y > 0) {
            const Array rows({1, size.y, size.x}, ScalarType::UInt8, {std::shared_ptr<void>(), array.bytes() + first});
            copier.upload(rows, wholeBox(size), buffer.bytes() + first, told);
        }
    };
    send(0, {rowBytes, rowCount, 1}, progress);
    send(rowCount * rowBytes, {rest, 1, 1}, ignoreProgress);
    return buffer;
}

class CudaBinner final : public Binner {
public:
    CudaBinner(BinningJob job, Pools pools, KeepResult keep, const Progress& progress)
        : m_job(std::move(job)), m_pools(std::move(pools)), m_keep(std::move(keep)),
          m_values(uploaded(m_job.values, m_pools, partOf(progress, {0, 0.5}))),
          m_positions(uploaded(m_job.positions, m_pools, partOf(progress, {0.5, 1}))),
          m_roomBytes(m_pools.budget->roomBytes()) {}

    void run(const Progress& progress) override {
        BinningInput input = m_job.input();
        input.values = m_values.bytes();
        input.positions = reinterpret_cast<const double*>(m_positions.bytes());
        m_exponents = gather<ExponentRange>(
            [&](ExponentRange* exponents) { launchExponentRange(input, exponents, m_stream.get()); });
        m_plan = planOf(m_job, m_exponents);

        const std::size_t resultBytes = byteCountOf({m_plan.cellCount()}, bytesPerValue(m_plan.resultType));
        m_result.reset();
        m_result = m_pools.device.acquireBytes(resultBytes, "the grid");
        const std::size_t spareBytes = m_roomBytes - std::min(resultBytes, m_roomBytes);
        const auto passes = passesOf(m_plan, std::clamp(spareBytes / 2, fewestAccumulatorBytes, mostAccumulatorBytes));
        const Shape accumulatorShape{passes.front().count(), m_plan.wordsPerAccumulator()};
        const auto accumulators = m_pools.device.acquire<std::uint64_t>(accumulatorShape, "the grid");
        m_counts = {};
        for (const IndexRange& cells : passes) {
            progress(static_cast<double>(cells.begin) / static_cast<double>(m_plan.cellCount()));
            m_counts.merge(gather<CellCounts>([&](CellCounts* counts) {
                check(cudaMemsetAsync(accumulators.get(), 0, byteCountOf(accumulatorShape, sizeof(std::uint64_t)),
                                      m_stream.get()),
                      doing);
                launchAccumulate(m_plan, input, cells, accumulators.get(), m_stream.get());
                launchFinalize(m_plan, input, cells, accumulators.get(), m_result.get(), counts, m_stream.get());
            }));
        }
    }

    Volume take() override {
        Array voxels({m_plan.size.z, m_plan.size.y, m_plan.size.x}, m_plan.resultType);
        StagedCopier(m_pools.pinned, voxels.byteCount()).download(m_result.get(), voxels.byteCount(), voxels.bytes());
        m_pools.device.freeIdle();
        return binnedVolume(m_job, m_keep(voxels, m_result.get()), m_exponents, m_counts);
    }

    [[nodiscard]] BackendKind backend() const override { return BackendKind::Cuda; }

private:
    /// Waits for the figures that the kernels of `launch` merge.
    template <typename Figures, typename Launch>
    [[nodiscard]] Figures gather(const Launch& launch) const {
        Figures figures;
        const auto onDevice = m_pools.device.acquire<Figures>({1}, "the grid");
        check(cudaMemcpyAsync(onDevice.get(), &figures, sizeof figures, cudaMemcpyHostToDevice, m_stream.get()), doing);
        launch(onDevice.get());
        check(cudaMemcpyAsync(&figures, onDevice.get(), sizeof figures, cudaMemcpyDeviceToHost, m_stream.get()), doing);
        m_stream.finish(doing);
        return figures;
    }

    BinningJob m_job;
    Pools m_pools;
    KeepResult m_keep;
    Buffer m_values;
    Buffer m_positions;
    std::size_t m_roomBytes;
    ExponentRange m_exponents;
    AccumulationPlan m_plan;
    CellCounts m_counts;
    std::shared_ptr<std::byte> m_result;
    Stream m_stream;
};

} // namespace

std::unique_ptr<Binner> makeBinner(const BinningJob& job, const Pools& pools, KeepResult keep,
                                   const Progress& progress) {
    return std::make_unique<CudaBinner>(job, pools, std::move(keep), progress);
}

} // namespace raysum::gpu
