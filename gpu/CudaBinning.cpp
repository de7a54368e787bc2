#include "gpu/CudaBackend.h"
#include "gpu/kernels/binning/Binning.h"
#include "gpu/runtime/Check.h"
#include "gpu/runtime/Stream.h"

namespace raysum::gpu {
namespace {

constexpr std::string_view binning = "binning";
constexpr std::size_t mostAccumulatorBytes = std::size_t{1} << 30U;
constexpr std::size_t fewestAccumulatorBytes = std::size_t{1} << 18U;

/// Waits for the totals that the kernels of `launch` merge.
template <typename Totals, typename Launch>
Totals gather(const BufferPool& pool, const Stream& stream, const Launch& launch) {
    Totals totals;
    const auto onDevice = pool.acquire<Totals>({1}, "the grid");
    check(cudaMemcpyAsync(onDevice.get(), &totals, sizeof totals, cudaMemcpyHostToDevice, stream.get()), binning);
    launch(onDevice.get());
    check(cudaMemcpyAsync(&totals, onDevice.get(), sizeof totals, cudaMemcpyDeviceToHost, stream.get()), binning);
    stream.finish(binning);
    return totals;
}

} // namespace

BinningResult CudaBackend::bin(const BinningJob& job, const Image& values, const Image& positions,
                               const Progress& progress) {
    const Stream& stream = threadStream();
    const BufferPool& pool = m_pools.device;
    BinningInput input = job.input();
    input.values = viewOf(values).bytes;
    input.positions = reinterpret_cast<const double*>(viewOf(positions).bytes);
    const auto exponents = gather<ExponentRange>(
        pool, stream, [&](ExponentRange* found) { launchExponentRange(input, found, stream.get()); });
    const AccumulationPlan plan = planOf(job, exponents);

    const std::size_t room = roomBytes();
    auto result = std::make_shared<DeviceImage>(shapeOf(plan.size), plan.resultType, m_pools, "the grid");
    const std::size_t spareBytes = room - std::min(byteCountOf(result->shape(), bytesPerValue(plan.resultType)), room);
    const auto passes = passesOf(plan, std::clamp(spareBytes / 2, fewestAccumulatorBytes, mostAccumulatorBytes));
    const Shape accumulatorShape{passes.front().count(), plan.wordsPerAccumulator()};
    const auto accumulators = pool.acquire<std::uint64_t>(accumulatorShape, "the grid");
    CellCounts counts;
    for (const IndexRange& cells : passes) {
        progress(static_cast<double>(cells.begin) / static_cast<double>(plan.cellCount()));
        counts.merge(gather<CellCounts>(pool, stream, [&](CellCounts* found) {
            check(cudaMemsetAsync(accumulators.get(), 0, byteCountOf(accumulatorShape, sizeof(std::uint64_t)),
                                  stream.get()),
                  binning);
            launchAccumulate(plan, input, cells, accumulators.get(), stream.get());
            launchFinalize(plan, input, cells, accumulators.get(), result->bytes(), found, stream.get());
        }));
    }
    return binningResult(job, std::move(result), exponents, counts);
}

} // namespace raysum::gpu
