#include "core/phantoms/Voxelizer.h"

#include "core/image/Box.h"

#include <tbb/parallel_for.h>

#include <ranges>

namespace raysum::phantom {
namespace {

// About a scanner's blur. Narrower edges show as terraces in a volume rendering.
constexpr float edgeVoxels = 2;

constexpr PerAxis<int> offsetInBlock(int index) {
    return {index % VoxelBrick::side, index / VoxelBrick::side % VoxelBrick::side,
            index / (VoxelBrick::side * VoxelBrick::side)};
}

VoxelBrick blockAt(const Size3& corner, std::int64_t size, float voxelMm) {
    const auto position = [&](std::int64_t index) { return static_cast<float>(2 * index - (size - 1)) * voxelMm / 2; };
    const Point first{position(corner.x), position(corner.y), position(corner.z)};
    VoxelBrick brick;
    for (int i = 0; i < VoxelBrick::count; ++i) {
        brick.x[i] = first.x + voxelMm * static_cast<float>(offsetInBlock(i).x);
        brick.y[i] = first.y + voxelMm * static_cast<float>(offsetInBlock(i).y);
        brick.z[i] = first.z + voxelMm * static_cast<float>(offsetInBlock(i).z);
    }
    brick.center = 0.5F * (first + brick.point(VoxelBrick::count - 1));
    brick.radiusMm = length(brick.center - first);
    return brick;
}

/// The components that show in a brick, topmost first.
std::vector<const Component*> visibleComponents(const std::vector<Component>& components, const VoxelBrick& brick,
                                                float edgeMm) {
    const float reach = brick.radiusMm + edgeMm / 2;
    std::vector<const Component*> visible;
    for (const Component& component : std::views::reverse(components)) {
        const float distance = component.solid->at(brick.center);
        if (distance < reach) {
            visible.push_back(&component);
        }
        if (distance < -reach) {
            break;
        }
    }
    return visible;
}

/// Works from the top down, so that no material is asked about a voxel that is already covered.
VoxelBrick::Samples voxelizeBrick(const std::vector<Component>& components, float background, const VoxelBrick& brick,
                                  float edgeMm) {
    VoxelBrick::Samples values{};
    VoxelBrick::Samples uncovered;
    uncovered.fill(1);
    for (const Component* component : visibleComponents(components, brick, edgeMm)) {
        const VoxelBrick::Samples distances = component->solid->in(brick);
        for (int i = 0; i < VoxelBrick::count; ++i) {
            if (distances[i] < edgeMm / 2 && uncovered[i] > 0) {
                const VoxelSample sample{brick.point(i), -distances[i], 1 / edgeMm};
                const float share = uncovered[i] * sample.step(sample.depthMm);
                values[i] += share * component->material(sample);
                uncovered[i] -= share;
            }
        }
    }
    for (int i = 0; i < VoxelBrick::count; ++i) {
        values[i] += uncovered[i] * background;
    }
    return values;
}

void store(const VoxelBrick::Samples& values, const Size3& corner, std::int64_t size, std::span<std::int16_t> voxels) {
    const std::int64_t width = std::min<std::int64_t>(VoxelBrick::side, size - corner.x);
    for (int row = 0; row < VoxelBrick::count; row += VoxelBrick::side) {
        const std::int64_t y = corner.y + offsetInBlock(row).y;
        const std::int64_t z = corner.z + offsetInBlock(row).z;
        if (y < size && z < size) {
            std::transform(&values[row], &values[row] + width, &voxels[(z * size + y) * size + corner.x],
                           [](float value) { return static_cast<std::int16_t>(std::lrint(value)); });
        }
    }
}

} // namespace

Array voxelize(const std::vector<Component>& components, float background, std::int64_t size, float voxelMm,
               const Progress& progress) {
    Array array({size, size, size}, ScalarType::Int16);
    const std::span voxels = array.as<std::int16_t>();
    const std::int64_t blocks = ceilDivide(size, VoxelBrick::side);
    for (std::int64_t z = 0; z < size; z += VoxelBrick::side) {
        progress(static_cast<double>(z) / static_cast<double>(size));
        tbb::parallel_for(std::int64_t{0}, blocks * blocks, [&](std::int64_t index) {
            const Size3 corner{index % blocks * VoxelBrick::side, index / blocks * VoxelBrick::side, z};
            const VoxelBrick brick = blockAt(corner, size, voxelMm);
            store(voxelizeBrick(components, background, brick, edgeVoxels * voxelMm), corner, size, voxels);
        });
    }
    return array;
}

} // namespace raysum::phantom
