#include "core/binning/BinningJob.h"
#include "core/compute/HostImage.h"
#include "core/cpu/CpuBackend.h"
#include "core/cpu/ParallelChunks.h"

#include <atomic>
#include <mutex>
#include <utility>

namespace raysum {
namespace {

constexpr std::int64_t itemsPerTask = 1 << 16;
constexpr double samplesPerTask = 16.0 * itemsPerTask;
constexpr std::int64_t mostAccumulatorBytes = 128 << 20;

struct HostAtomics {
    static void add(std::uint64_t& word, std::uint64_t term) {
        std::atomic_ref(word).fetch_add(term, std::memory_order_relaxed);
    }

    static void raise(std::uint64_t& word, std::uint64_t least) {
        const std::atomic_ref shared(word);
        std::uint64_t seen = shared.load(std::memory_order_relaxed);
        while (seen < least && !shared.compare_exchange_weak(seen, least, std::memory_order_relaxed)) {
        }
    }
};

void forEachBlock(IndexRange items, const Progress& progress, const std::function<void(IndexRange)>& use) {
    runInChunks(ceilDivide(items.count(), itemsPerTask), samplesPerTask, progress,
                [&](std::int64_t task) { use(blockOf(items, itemsPerTask, task)); });
}

/// Merges what `add` gathers of each item.
template <typename Part, typename Add>
Part gather(IndexRange items, const Progress& progress, const Add& add) {
    Part whole;
    std::mutex mutex;
    forEachBlock(items, progress, [&](IndexRange block) {
        Part part;
        for (std::int64_t item = block.begin; item < block.end; ++item) {
            add(part, item);
        }
        const std::scoped_lock lock(mutex);
        whole.merge(part);
    });
    return whole;
}

/// Along a row of voxels the index in z only rises or only falls, so the row's ends show which slices it reaches.
bool mayReach(const AccumulationPlan& plan, const Size3& first, std::int64_t count, IndexRange cells) {
    const CellMap& map = plan.map;
    if (map.kind == CellMap::Kind::Points) {
        return true;
    }
    const std::int64_t perSlice = plan.size.x * plan.size.y;
    const IndexRange slices{cells.begin / perSlice, ceilDivide(cells.end, perSlice)};
    const auto begin = static_cast<double>(map.box.z.begin + slices.begin * map.bin);
    const auto end = static_cast<double>(map.box.z.begin + slices.end * map.bin);
    const double from = map.indexOf(first, nullptr).z;
    const double to = map.indexOf({first.x + count - 1, first.y, first.z}, nullptr).z;
    const bool misses = (from < begin && to < begin) || (from >= end && to >= end);
    return !misses;
}

/// Neighbours that share a cell are merged first, so threads seldom wait for each other there.
[[gnu::flatten]] void accumulateBlock(const AccumulationPlan plan, const BinningInput input, IndexRange block,
                                      IndexRange cells, std::uint64_t* accumulators) {
    Contribution pending;
    for (std::int64_t next = block.begin; next < block.end;) {
        Size3 voxel = input.voxelAt(next);
        const std::int64_t count = std::min(input.size.x - voxel.x, block.end - next);
        next += count;
        if (!mayReach(plan, voxel, count, cells)) {
            continue;
        }
        for (const std::int64_t end = voxel.x + count; voxel.x < end; ++voxel.x) {
            plan.hold<HostAtomics>(pending, plan.contributionOf(input, voxel, cells), accumulators);
        }
    }
    plan.enter<HostAtomics>(pending, accumulators);
}

CellCounts fillCells(const AccumulationPlan& plan, const BinningInput& input, IndexRange cells,
                     std::uint64_t* accumulators, std::byte* result, const Progress& progress) {
    const int words = plan.wordsPerAccumulator();
    progress(0);
    forEachBlock({0, cells.count() * words}, ignoreProgress,
                 [&](IndexRange block) { std::fill_n(accumulators + block.begin, block.count(), 0); });
    forEachBlock({0, input.count()}, progress,
                 [&](IndexRange block) { accumulateBlock(plan, input, block, cells, accumulators); });
    return gather<CellCounts>(cells, ignoreProgress, [&](CellCounts& part, std::int64_t cell) {
        plan.finalize(input, accumulators + (cell - cells.begin) * words, result, cell, part);
    });
}

} // namespace

BinningResult CpuBackend::bin(const BinningJob& job, const Image& /*values*/, const Image& /*positions*/,
                              const Progress& progress) {
    constexpr double firstPass = 0.1;
    const BinningInput input = job.input();
    const auto exponents =
        gather<ExponentRange>({0, input.count()}, partOf(progress, {0, firstPass}),
                              [&](ExponentRange& part, std::int64_t offset) { part.add(input.valueAt(offset)); });
    const AccumulationPlan plan = planOf(job, exponents);
    Array voxels(shapeOf(plan.size), plan.resultType);
    const std::int64_t spareBytes = job.freeBytes - static_cast<std::int64_t>(voxels.byteCount());
    const std::vector<IndexRange> passes =
        passesOf(plan, std::clamp(spareBytes / 2, mostAccumulatorBytes / 128, mostAccumulatorBytes));
    Array accumulators({passes.front().count(), plan.wordsPerAccumulator()}, ScalarType::Int64);

    CellCounts counts;
    const auto doneAt = [&](std::int64_t cell) {
        return std::lerp(firstPass, 1.0, static_cast<double>(cell) / static_cast<double>(plan.cellCount()));
    };
    for (const IndexRange& cells : passes) {
        counts.merge(fillCells(plan, input, cells, reinterpret_cast<std::uint64_t*>(accumulators.bytes()),
                               voxels.bytes(), partOf(progress, {doneAt(cells.begin), doneAt(cells.end)})));
    }
    return binningResult(job, std::make_shared<HostImage>(voxels), exponents, counts);
}

} // namespace raysum
