#include "operations/reconstruction/ReconstructVolume.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/compute/BlockPlan.h"
#include "core/compute/FreeMemory.h"
#include "core/reconstruction/Fbp.h"

#include <future>
#include <stop_token>
#include <utility>

namespace raysum {
namespace {

bool iterates(const VolumeJob& job) {
    return job.method.kind == ReconstructionMethod::Sirt;
}

struct BlockCost {
    std::int64_t rowCount = 0;
    double byteCount = 0;
};

/// Of the block that reads most rows. Both back ends hold up to five forms of those at once, and two of the slices.
BlockCost costOf(const VolumeJob& job, std::int64_t filteredColumns, std::int64_t sliceCount) {
    const ScanGeometry& geometry = job.plan.geometry;
    BlockCost cost;
    for (const IndexRange& slices : splitRange(geometry.slices, sliceCount)) {
        cost.rowCount = std::max(cost.rowCount, job.plan.storedRowsFor(geometry.rowsFor(slices)).count());
    }
    const auto lineCount = static_cast<double>(cost.rowCount * geometry.viewCount());
    const double voxelCount = static_cast<double>(std::min(sliceCount, geometry.slices.count())) *
                              static_cast<double>(geometry.plane.nu * geometry.plane.nv);
    cost.byteCount =
        sizeof(float) * (lineCount * static_cast<double>(3 * geometry.detector.columnCount + 2 * filteredColumns) +
                         voxelCount * (iterates(job) ? 5 : 2));
    return cost;
}

/// Blocks stay small, so that memory does not grow with the scan, unless they would read the same rows again and again.
std::int64_t slicesPerBlock(const VolumeJob& job, std::int64_t filteredColumns, Backend& backend) {
    constexpr std::int64_t mostBytes = std::int64_t{16} << 30U;
    const auto budget =
        static_cast<double>(std::min({backend.reconstructor().roomBytes() / 4 * 3, freeMemoryBytes() / 2, mostBytes}));
    const auto cost = [&](std::int64_t count) { return costOf(job, filteredColumns, count); };
    const SliceGrid& plane = job.plan.geometry.plane;
    const auto isTooSmall = [&](std::int64_t count) {
        const bool idlesGpu =
            iterates(job) && backend.kind() == BackendKind::Cuda && count * plane.nu * plane.nv < (1 << 25);
        return count < job.plan.geometry.slices.count() && (idlesGpu || 4 * cost(count).rowCount > 5 * count);
    };
    std::int64_t count = 32;
    while (count > 1 && cost(count).byteCount > budget) {
        count /= 2;
    }
    while (isTooSmall(count) && cost(2 * count).byteCount <= budget) {
        count *= 2;
    }
    return count;
}

/// Reads the next block in the background.
class ReadAhead {
public:
    explicit ReadAhead(const VolumeJob& job) : m_job(job) {}
    ~ReadAhead() { m_stop.request_stop(); }
    ReadAhead(const ReadAhead&) = delete;
    ReadAhead& operator=(const ReadAhead&) = delete;

    void start(IndexRange slices) {
        const IndexRange rows = m_job.plan.storedRowsFor(m_job.plan.geometry.rowsFor(slices));
        m_reading = std::async(std::launch::async, m_job.read, rows, [stop = m_stop.get_token()](double) {
            if (stop.stop_requested()) {
                throw Cancelled();
            }
        });
    }

    /// Reports no advance, but can be cancelled.
    [[nodiscard]] Sinograms wait(const Progress& progress) {
        while (m_reading.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
            progress(0);
        }
        return m_reading.get();
    }

private:
    const VolumeJob& m_job;
    std::stop_source m_stop;
    std::future<Sinograms> m_reading; ///< Its destructor waits.
};

std::pair<Array, ResidualNorms> iterateBlock(const VolumeJob& job, Backend& backend, const Sinograms& integrals,
                                             const Progress& progress) {
    const double share = 1.0 / (job.method.iterations + 1);
    Sirt sirt(backend, job.plan.geometry, integrals, job.method.nonNegative, partOf(progress, {0, share}));
    for (int done = 1; done <= job.method.iterations; ++done) {
        sirt.iterate(partOf(progress, {done * share, (done + 1) * share}));
    }
    return {sirt.estimate()->values(), sirt.norms()};
}

ResidualNorms reconstructBlocks(const VolumeJob& job, bool isOneBlock, ComputeContext& context,
                                const Progress& progress) {
    const ScanPlan& plan = job.plan;
    const IndexRange all = plan.geometry.slices;
    const Fbp fbp(plan.geometry, job.filter, plan.ends);
    std::vector<IndexRange> blocks{all};
    if (!isOneBlock) {
        context.run([&](Backend& backend) {
            blocks = splitRange(all, slicesPerBlock(job, fbp.filteredColumnCount(), backend));
        });
    }
    const auto share = [all](std::int64_t slice) {
        return static_cast<double>(slice - all.begin) / static_cast<double>(all.count());
    };

    ResidualNorms total;
    ReadAhead reading(job);
    std::future<void> taking = std::async(std::launch::deferred, [] {});
    reading.start(blocks.front());
    for (auto slices = blocks.begin(); slices != blocks.end(); ++slices) {
        const Progress ofBlock = partOf(progress, {share(slices->begin), share(slices->end)});
        const Sinograms stored = reading.wait(ofBlock);
        if (slices + 1 != blocks.end()) {
            reading.start(slices[1]);
        }
        std::pair<Array, ResidualNorms> made;
        context.run([&](Backend& backend) {
            const double preparing = plan.rings && !iterates(job) ? 0.4 : 0;
            const Progress ofMethod = partOf(ofBlock, {preparing, 1});
            Sinograms integrals =
                plan.preprocess(backend, stored, plan.geometry.rowsFor(*slices), partOf(ofBlock, {0, preparing}));
            made = iterates(job)
                       ? iterateBlock(job, backend, integrals, ofMethod)
                       : std::pair(fbp.reconstruct(backend, std::move(integrals), *slices, ofMethod)->values(),
                                   ResidualNorms());
        });
        total = {total.ofResidual + made.second.ofResidual, total.ofMeasured + made.second.ofMeasured};
        taking.get();
        taking = std::async(std::launch::async, [&job, voxels = Volume(made.first).voxels]() mutable {
            for (float& value : job.plan.background != 0 ? voxels.as<float>() : std::span<float>()) {
                value += job.plan.background;
            }
            job.take(std::exchange(voxels, {}));
        });
        ofBlock(1);
    }
    taking.get();
    return total;
}

} // namespace

ResidualNorms reconstructVolume(const VolumeJob& job, ComputeContext& context, const Progress& progress) {
    const ScanGeometry& geometry = job.plan.geometry;
    if (!iterates(job) || !geometry.isCone()) {
        return reconstructBlocks(job, false, context, progress);
    }
    // A cone's rays tie all slices together.
    VolumeJob whole = job;
    whole.plan.geometry.slices = {0, geometry.rowCount};
    whole.take = [&job, wanted = geometry.slices](const Array& voxels) {
        const Size3 size = sizeOf(voxels);
        const auto owner = std::make_shared<Array>(voxels);
        job.take(Array({wanted.count(), size.y, size.x}, ScalarType::Float32,
                       {owner, owner->bytes() + wanted.begin * size.y * size.x * sizeof(float)}));
    };
    const double byteCount = costOf(whole, geometry.detector.columnCount, geometry.rowCount).byteCount;
    if (const auto free = static_cast<double>(freeMemoryBytes()); byteCount > free) {
        throw Error(
            formatted("SIRT for a cone needs the whole volume at once, which takes {:.1f} GiB where {:.1f} are free; "
                      "use --method fbp, or a smaller --size",
                      byteCount / 0x1p30, free / 0x1p30));
    }
    return reconstructBlocks(whole, true, context, progress);
}

} // namespace raysum
