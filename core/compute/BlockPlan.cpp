#include "core/compute/BlockPlan.h"

#include "core/compute/FreeMemory.h"

#include <algorithm>
#include <utility>

namespace raysum {
namespace {

/// The block of some of a request's rows.
Block blockOfRows(const Size3& size, const ProjectionRequest& request, IndexRange rows) {
    Block block{wholeBox(size), request, rows};
    if (auto* along = std::get_if<AxisProjectionRequest>(&block.request)) {
        block.box[planeAxes(along->axis).v] = rows;
        block.box[along->axis] = std::exchange(along->slab, {0, along->slab.count()});
    } else if (auto& rays = std::get<RayProjectionRequest>(block.request); rays.rowsAreSlices()) {
        block.box[rays.circular().rotationAxis] = rows;
        rays.rows = {0, rows.count()};
    } else {
        rays.rows = rows;
    }
    return block;
}

void addAngleRanges(std::vector<Block>& blocks, Block block, const BlockLimits& limits) {
    auto& rays = std::get<RayProjectionRequest>(block.request);
    const std::vector<double> anglesDeg = std::move(rays.circular().anglesDeg);
    const std::int64_t step = std::max(limits.angleGroup, itemsWithin(limits.resultCount, rays.columnCount(),
                                                                      std::ssize(anglesDeg), limits.angleGroup));
    for (const IndexRange& angles : splitRange({0, std::ssize(anglesDeg)}, step)) {
        rays.circular().anglesDeg = {anglesDeg.begin() + angles.begin, anglesDeg.begin() + angles.end};
        blocks.push_back(block);
    }
}

} // namespace

std::vector<IndexRange> splitRange(IndexRange range, std::int64_t step) {
    step = std::max<std::int64_t>(step, 1);
    std::vector<IndexRange> parts;
    for (std::int64_t begin = range.begin; begin < range.end; begin = parts.back().end) {
        parts.push_back({begin, begin + std::min(step, range.end - begin)});
    }
    return parts;
}

std::int64_t itemsWithin(std::int64_t budget, std::int64_t cost, std::int64_t count, std::int64_t group) {
    const std::int64_t fitting = std::max<std::int64_t>(budget / cost, 1);
    if (fitting >= count) {
        return count;
    }
    return fitting < group ? fitting : fitting / group * group;
}

std::int64_t resultValuesPerBlock() {
    // Of four bytes each, held up to three times, beside the blocks of a volume that does not fit in memory.
    return std::min(std::int64_t{1} << 26U, freeMemoryBytes() / 48);
}

std::vector<Block> planBlocks(const Size3& size, const ProjectionRequest& request, const BlockLimits& limits) {
    const auto* rays = std::get_if<RayProjectionRequest>(&request);
    const Shape shape = resultShape(size, request);
    const IndexRange rows = rays != nullptr ? rays->rows : IndexRange{0, shape.front()};

    const bool sumsRows = rays != nullptr && rays->layout == RayLayout::Sinogram;
    const std::int64_t valuesPerRow = elementCount({shape.begin() + (sumsRows ? 0 : 1), shape.end()});
    std::int64_t step = rows.count();
    if (!sumsRows) {
        step = itemsWithin(limits.resultCount, valuesPerRow, rows.count(), limits.rowGroup);
        if (rays == nullptr || rays->rowsAreSlices()) {
            const Size3 ofRow = sizeOf(blockOfRows(size, request, {0, 1}).box);
            step = std::min(step,
                            itemsWithin(limits.voxelCount, ofRow.x * ofRow.y * ofRow.z, rows.count(), limits.rowGroup));
        }
    }

    const bool splitsAngles = limits.angleGroup > 0 && valuesPerRow > limits.resultCount &&
                              asSinogram(request) != nullptr && rays->isCircular();
    std::vector<Block> blocks;
    for (const IndexRange& part : splitRange(rows, step)) {
        if (splitsAngles) {
            addAngleRanges(blocks, blockOfRows(size, request, part), limits);
        } else {
            blocks.push_back(blockOfRows(size, request, part));
        }
    }
    return blocks;
}

} // namespace raysum
