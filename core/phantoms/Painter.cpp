#include "core/phantoms/Painter.h"

#include "core/volume/Space.h"

#include <tbb/parallel_for.h>

#include <ranges>

namespace raysum::phantom {
namespace {

// About a scanner's blur. Narrower edges show as terraces in a volume rendering.
constexpr float edgeVoxels = 2;

constexpr PerAxis<int> offsetInBlock(int index) {
    return {index % Block::side, index / Block::side % Block::side, index / (Block::side * Block::side)};
}

Block blockAt(const Size3& corner, std::int64_t size, float voxelMm) {
    const auto position = [&](std::int64_t index) { return static_cast<float>(2 * index - (size - 1)) * voxelMm / 2; };
    const Point first{position(corner.x), position(corner.y), position(corner.z)};
    Block block;
    for (int i = 0; i < Block::count; ++i) {
        block.x[i] = first.x + voxelMm * static_cast<float>(offsetInBlock(i).x);
        block.y[i] = first.y + voxelMm * static_cast<float>(offsetInBlock(i).y);
        block.z[i] = first.z + voxelMm * static_cast<float>(offsetInBlock(i).z);
    }
    block.centre = 0.5F * (first + block.point(Block::count - 1));
    block.radiusMm = length(block.centre - first);
    return block;
}

/// The parts that show in a block, topmost first.
std::vector<const Part*> visibleParts(const std::vector<Part>& parts, const Block& block, float edgeMm) {
    const float reach = block.radiusMm + edgeMm / 2;
    std::vector<const Part*> visible;
    for (const Part& part : std::views::reverse(parts)) {
        const float distance = part.solid->at(block.centre);
        if (distance < reach) {
            visible.push_back(&part);
        }
        if (distance < -reach) {
            break;
        }
    }
    return visible;
}

/// Works from the top down, so that no material is asked about a voxel that is already covered.
Block::Samples paintBlock(const std::vector<Part>& parts, float background, const Block& block, float edgeMm) {
    Block::Samples values{};
    Block::Samples uncovered;
    uncovered.fill(1);
    for (const Part* part : visibleParts(parts, block, edgeMm)) {
        const Block::Samples distances = part->solid->in(block);
        for (int i = 0; i < Block::count; ++i) {
            if (distances[i] < edgeMm / 2 && uncovered[i] > 0) {
                const Spot spot{block.point(i), -distances[i], 1 / edgeMm};
                const float share = uncovered[i] * spot.step(spot.depthMm);
                values[i] += share * part->material(spot);
                uncovered[i] -= share;
            }
        }
    }
    for (int i = 0; i < Block::count; ++i) {
        values[i] += uncovered[i] * background;
    }
    return values;
}

void store(const Block::Samples& values, const Size3& corner, std::int64_t size, std::span<std::int16_t> voxels) {
    const std::int64_t width = std::min<std::int64_t>(Block::side, size - corner.x);
    for (int row = 0; row < Block::count; row += Block::side) {
        const std::int64_t y = corner.y + offsetInBlock(row).y;
        const std::int64_t z = corner.z + offsetInBlock(row).z;
        if (y < size && z < size) {
            std::transform(&values[row], &values[row] + width, &voxels[(z * size + y) * size + corner.x],
                           [](float value) { return static_cast<std::int16_t>(std::lrint(value)); });
        }
    }
}

} // namespace

Array paint(const std::vector<Part>& parts, float background, std::int64_t size, float voxelMm,
            const Progress& progress) {
    Array array({size, size, size}, ValueType::Int16);
    const std::span voxels = array.as<std::int16_t>();
    const std::int64_t blocks = ceilDivide(size, Block::side);
    for (std::int64_t z = 0; z < size; z += Block::side) {
        progress(static_cast<double>(z) / static_cast<double>(size));
        tbb::parallel_for(std::int64_t{0}, blocks * blocks, [&](std::int64_t index) {
            const Size3 corner{index % blocks * Block::side, index / blocks * Block::side, z};
            const Block block = blockAt(corner, size, voxelMm);
            store(paintBlock(parts, background, block, edgeVoxels * voxelMm), corner, size, voxels);
        });
    }
    return array;
}

} // namespace raysum::phantom
