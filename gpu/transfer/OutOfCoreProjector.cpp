#include "gpu/transfer/OutOfCoreProjector.h"

#include "core/compute/BlockPlan.h"
#include "gpu/kernels/projection/Sinogram.h"

#include <algorithm>
#include <future>

namespace raysum::gpu {
namespace {

/// A box of voxels and what is asked of it. The results of a task's pieces follow each other in its own.
struct StreamedBlock {
    Box box;
    ProjectionRequest request;
    std::size_t resultBytes = 0;
};

std::size_t paddedBytes(const Box& box, ScalarType type) {
    return byteCountOf(pitchedLayout(sizeOf(box), type));
}

/// The order of a sum along x depends on where packets start, so the box must start where one does in the volume.
void startOnPacket(Block& part, ScalarType type) {
    if (auto* along = std::get_if<AxisProjectionRequest>(&part.request); along != nullptr && along->axis == Axis::X) {
        const std::int64_t lead = part.box.x.begin % (vectorLoadBytes / static_cast<std::int64_t>(bytesPerValue(type)));
        part.box.x.begin -= lead;
        along->slab = {lead, lead + along->slab.count()};
    }
}

std::vector<Block> partsWithin(const ProjectionRequest& request, const Array& voxels, std::size_t voxelBytes,
                               std::int64_t mostRows) {
    const auto mostVoxels = static_cast<std::int64_t>(voxelBytes / bytesPerValue(voxels.type()));
    const auto* sinogram = std::get_if<SinogramRequest>(&request);
    const std::int64_t group = sinogram != nullptr ? InterleavedSlices::fullDepth : 1;
    while (true) {
        std::vector<Block> parts = planBlocks(sizeOf(voxels), request, mostVoxels, mostRows);
        for (Block& part : parts) {
            startOnPacket(part, voxels.type());
        }
        if (sinogram != nullptr && !sinogram->eachSlice) {
            return parts;
        }
        // Padding makes a part larger than its voxels, and a sweep wants whole bundles.
        const std::int64_t rows = parts.front().rows.count();
        const std::int64_t rowBytes =
            ceilDivide(static_cast<std::int64_t>(paddedBytes(parts.front().box, voxels.type())), rows);
        mostRows = itemsWithin(std::min(static_cast<std::int64_t>(voxelBytes), rows * rowBytes), rowBytes,
                               parts.back().rows.end, group);
        if (mostRows == rows) {
            return parts;
        }
    }
}

/// For one slice, whose sinogram is too large by itself.
void addAngleRanges(std::vector<StreamedBlock>& pieces, const Block& part, std::size_t resultBytes) {
    SinogramRequest request = std::get<SinogramRequest>(part.request);
    const std::vector<double> anglesDeg = std::move(request.anglesDeg);
    const std::size_t angleBytes = byteCountOf({request.detector.columnCount}, sizeof(float));
    const std::int64_t step = std::max<std::int64_t>(
        anglesPerGroup, itemsWithin(static_cast<std::int64_t>(resultBytes), static_cast<std::int64_t>(angleBytes),
                                    std::ssize(anglesDeg), anglesPerGroup));
    for (auto first = anglesDeg.begin(); first != anglesDeg.end();) {
        const auto end = std::ranges::next(first, step, anglesDeg.end());
        request.anglesDeg = {first, end};
        pieces.push_back({part.box, request, request.anglesDeg.size() * angleBytes});
        first = end;
    }
}

std::vector<StreamedBlock> piecesWithin(const ProjectionPlan& plan, const Array& voxels, std::size_t voxelBytes,
                                        std::size_t resultBytes) {
    const std::size_t rowBytes =
        byteCountOf({plan.resultShape.begin() + 1, plan.resultShape.end()}, bytesPerValue(plan.resultType));
    std::vector<StreamedBlock> pieces;
    for (Block& part :
         partsWithin(plan.request, voxels, voxelBytes, static_cast<std::int64_t>(resultBytes / rowBytes))) {
        const std::size_t partBytes = byteCountOf({part.rows.count()}, rowBytes);
        if (partBytes > resultBytes && std::holds_alternative<SinogramRequest>(part.request)) {
            addAngleRanges(pieces, part, resultBytes);
        } else {
            pieces.push_back({part.box, std::move(part.request), partBytes});
        }
    }
    return pieces;
}

/// The device memory of one piece.
struct StagingSlot {
    std::shared_ptr<std::byte> voxels;
    std::shared_ptr<std::byte> result;
};

} // namespace

// Two pieces' voxels, two results and the kernels' working memory add up to the whole.
OutOfCoreProjector::OutOfCoreProjector(const Pools& pools, std::size_t byteCount)
    : m_pool(pools.device), m_voxelBytes(byteCount / 4), m_resultBytes(byteCount / 8),
      m_dispatcher(pools.device, byteCount / 4), m_inbound(pools.pinned, m_voxelBytes),
      m_outbound(pools.pinned, m_resultBytes) {}

Array OutOfCoreProjector::run(const ProjectionPlan& plan, const Array& voxels, const Progress& progress) const {
    const std::vector<StreamedBlock> pieces = piecesWithin(plan, voxels, m_voxelBytes, m_resultBytes);

    // The first piece is the largest. Smaller ones borrow the full size too, so that all tasks reuse the same buffers.
    std::vector<StagingSlot> slots(std::min<std::size_t>(pieces.size(), 2));
    for (StagingSlot& slot : slots) {
        slot.voxels = m_pool.acquireBytes(std::max(m_voxelBytes, paddedBytes(pieces.front().box, voxels.type())),
                                          "a slab of the volume");
        slot.result = m_pool.acquireBytes(std::max(m_resultBytes, pieces.front().resultBytes), "a part of the result");
    }
    Array values(plan.resultShape, plan.resultType);
    const auto upload = [&](std::size_t index) {
        m_inbound.upload(voxels, pieces[index].box, slots[index % 2].voxels.get(), ignoreProgress);
    };
    auto downloadNext = [&, next = values.bytes()](std::size_t index) mutable {
        m_outbound.download(slots[index % 2].result.get(), pieces[index].resultBytes, next);
        next += pieces[index].resultBytes;
    };

    upload(0);
    ProjectionPlan ofPiece = plan;
    const auto share = [&](std::size_t index) {
        return static_cast<double>(index) / static_cast<double>(pieces.size());
    };
    for (std::size_t index = 0; index < pieces.size(); ++index) {
        if (index > 0) {
            progress(share(index));
        }
        // These wait for their threads when an exception passes.
        std::vector<std::future<void>> copies;
        if (index + 1 < pieces.size()) {
            copies.push_back(std::async(std::launch::async, upload, index + 1));
        }
        if (index > 0) {
            copies.push_back(std::async(std::launch::async, std::ref(downloadNext), index - 1));
        }
        const StagingSlot& slot = slots[index % 2];
        ofPiece.request = pieces[index].request;
        m_dispatcher.run(ofPiece, pitchedLayout(sizeOf(pieces[index].box), voxels.type(), slot.voxels.get()),
                         slot.result.get(), partOf(progress, {share(index), share(index + 1)}));
        std::ranges::for_each(copies, &std::future<void>::get);
    }
    downloadNext(pieces.size() - 1);
    return values;
}

} // namespace raysum::gpu
