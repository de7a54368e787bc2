#include "gpu/transfer/OutOfCoreProjector.h"

#include "core/compute/BlockPlan.h"
#include "gpu/kernels/projection/Sinogram.h"

#include <algorithm>
#include <future>

namespace raysum::gpu {
namespace {

std::size_t paddedBytes(const Box& box, ScalarType type) {
    return byteCountOf(pitchedLayout(sizeOf(box), type));
}

/// The order of a sum along x depends on where vector loads start, so the box must start where one does in the volume.
void alignToVectorLoad(Block& block, ScalarType type) {
    if (auto* along = std::get_if<AxisProjectionRequest>(&block.request); along != nullptr && along->axis == Axis::X) {
        const std::int64_t lead =
            block.box.x.begin % (vectorLoadBytes / static_cast<std::int64_t>(bytesPerValue(type)));
        block.box.x.begin -= lead;
        along->slab = {lead, lead + along->slab.count()};
    }
}

std::vector<Block> blocksWithin(const ProjectionPlan& plan, const Array& voxels, std::size_t voxelBytes,
                                std::size_t resultBytes) {
    BlockLimits limits{.voxelCount = static_cast<std::int64_t>(voxelBytes / bytesPerValue(voxels.type())),
                       .resultCount = static_cast<std::int64_t>(resultBytes / bytesPerValue(plan.resultType)),
                       .rowGroup = asSinogram(plan.request) != nullptr ? InterleavedSlices::fullDepth : 1,
                       .angleGroup = anglesPerGroup};
    // Padding makes a block larger than its voxels.
    for (;; limits.voxelCount -= limits.voxelCount / 8 + 1) {
        std::vector<Block> blocks = planBlocks(sizeOf(voxels), plan.request, limits);
        for (Block& block : blocks) {
            alignToVectorLoad(block, voxels.type());
        }
        if (blocks.front().rows.count() == 1 || paddedBytes(blocks.front().box, voxels.type()) <= voxelBytes) {
            return blocks;
        }
    }
}

/// The device memory of one block.
struct StagingSlot {
    std::shared_ptr<std::byte> voxels;
    std::shared_ptr<std::byte> result;
};

} // namespace

// Two blocks' voxels, two results and the kernels' working memory add up to the whole.
OutOfCoreProjector::OutOfCoreProjector(const Pools& pools, std::size_t byteCount)
    : m_pool(pools.device), m_voxelBytes(byteCount / 4), m_resultBytes(byteCount / 8),
      m_dispatcher(pools.device, byteCount / 4), m_inbound(pools.pinned, m_voxelBytes),
      m_outbound(pools.pinned, m_resultBytes) {}

Array OutOfCoreProjector::run(const ProjectionPlan& plan, const Array& voxels, const Progress& progress) const {
    const std::vector<Block> blocks = blocksWithin(plan, voxels, m_voxelBytes, m_resultBytes);
    const auto resultBytes = [&](const Block& block) {
        return byteCountOf(resultShape(sizeOf(block.box), block.request), bytesPerValue(plan.resultType));
    };
    // The first block is the largest. Smaller ones take the full size too, so that all plans reuse the same buffers.
    std::vector<StagingSlot> slots(std::min<std::size_t>(blocks.size(), 2));
    for (StagingSlot& slot : slots) {
        slot.voxels = m_pool.acquireBytes(std::max(m_voxelBytes, paddedBytes(blocks.front().box, voxels.type())),
                                          "a slab of the volume");
        slot.result = m_pool.acquireBytes(std::max(m_resultBytes, resultBytes(blocks.front())), "a part of the result");
    }
    Array values(resultShape(sizeOf(voxels), plan.request), plan.resultType);

    const auto upload = [&](std::size_t index) {
        m_inbound.upload(voxels, blocks[index].box, slots[index % 2].voxels.get(), ignoreProgress);
    };
    auto downloadNext = [&, next = values.bytes()](std::size_t index) mutable {
        m_outbound.download(slots[index % 2].result.get(), resultBytes(blocks[index]), next);
        next += resultBytes(blocks[index]);
    };

    upload(0);
    ProjectionPlan ofBlock = plan;
    const auto share = [&](std::size_t index) {
        return static_cast<double>(index) / static_cast<double>(blocks.size());
    };
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        if (index > 0) {
            progress(share(index));
        }
        // These wait for their threads when an exception passes.
        std::vector<std::future<void>> copies;
        if (index + 1 < blocks.size()) {
            copies.push_back(std::async(std::launch::async, upload, index + 1));
        }
        if (index > 0) {
            copies.push_back(std::async(std::launch::async, std::ref(downloadNext), index - 1));
        }
        const StagingSlot& slot = slots[index % 2];
        ofBlock.request = blocks[index].request;
        m_dispatcher.run(ofBlock, pitchedLayout(sizeOf(blocks[index].box), voxels.type(), slot.voxels.get()),
                         slot.result.get(), partOf(progress, {share(index), share(index + 1)}));
        std::ranges::for_each(copies, &std::future<void>::get);
    }
    downloadNext(blocks.size() - 1);
    return values;
}

} // namespace raysum::gpu
