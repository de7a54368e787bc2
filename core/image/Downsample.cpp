#include "core/image/Downsample.h"

#include "core/image/Padding.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace raysum {
namespace {

using BlockTotal = BlockMeans::Total;

IndexRange blockRange(std::int64_t index, std::int64_t block, std::int64_t size) {
    return {index * block, std::min((index + 1) * block, size)};
}

template <typename T>
void addRow(std::span<const T> row, const std::optional<Interval> padding, std::int64_t block,
            std::span<BlockTotal> totals) {
    for (std::int64_t index = 0; index < std::ssize(totals); ++index) {
        const IndexRange columns = blockRange(index, block, std::ssize(row));
        BlockTotal total = totals[index];
        for (const T value : row.subspan(columns.begin, columns.count())) {
            if (isPadding(padding, value)) {
                total.whenEmpty = value;
            } else if (std::is_integral_v<T> || std::isfinite(value)) {
                total.sum += value;
                ++total.count;
            }
        }
        totals[index] = total;
    }
}

float meanOf(const BlockTotal& total, Rescale rescale) {
    if (total.count == 0) {
        return static_cast<float>(rescale.slope * total.whenEmpty + rescale.intercept);
    }
    return static_cast<float>(rescale.slope * total.sum / static_cast<double>(total.count) + rescale.intercept);
}

} // namespace

BlockMeans::BlockMeans(const Size3& size, const Size3& block)
    : m_size(size), m_block(block),
      m_means({ceilDivide(size.z, block.z), ceilDivide(size.y, block.y), ceilDivide(size.x, block.x)},
              ScalarType::Float32),
      m_totals(m_means.shape()[1] * m_means.shape()[2]) {}

void BlockMeans::add(const Volume& slab, const PerAxis<IndexRange>& box) {
    const Size3 strides = slab.strides();
    const std::int64_t height = m_means.shape()[1];
    const std::int64_t width = m_means.shape()[2];
    tbb::parallel_for(std::int64_t{0}, height, [&](std::int64_t blockY) {
        const std::span<Total> totals = std::span(m_totals).subspan(blockY * width, width);
        const IndexRange rows = blockRange(blockY, m_block.y, m_size.y);
        for (std::int64_t z = 0; z < box.z.count(); ++z) {
            visitVoxelType(slab.voxels.type(), [&]<typename T>(T) {
                const auto slice = slab.voxels.as<T>().subspan((box.z.begin + z) * strides.z + box.x.begin);
                for (std::int64_t y = rows.begin; y < rows.end; ++y) {
                    addRow(slice.subspan((box.y.begin + y) * strides.y, m_size.x), slab.padding, m_block.x, totals);
                }
            });
            const std::int64_t blockZ = (m_addedSlices + z) / m_block.z;
            if (m_addedSlices + z + 1 == blockRange(blockZ, m_block.z, m_size.z).end) {
                std::ranges::transform(totals, m_means.as<float>().begin() + (blockZ * height + blockY) * width,
                                       [&](Total& total) { return meanOf(std::exchange(total, {}), slab.rescale); });
            }
        }
    });
    m_addedSlices += box.z.count();
}

Volume downsample(const Volume& volume, const Size3& block, const Progress& progress) {
    const Size3 size = volume.size();
    BlockMeans means(size, block);
    for (std::int64_t z = 0; z < ceilDivide(size.z, block.z); ++z) {
        progress(static_cast<double>(z * block.z) / static_cast<double>(size.z));
        means.add(volume, {{0, size.x}, {0, size.y}, blockRange(z, block.z, size.z)});
    }
    Volume reduced(means.values(), volume.info());
    reduced.rescale = {};
    reduced.padding = realPadding(volume.padding, volume.rescale);
    // An unknown spacing counts as 1, so a reduced axis must state its own for the volume to keep its extent.
    for (const Axis axis : allAxes) {
        reduced.geometry.spacingKnown[axis] = volume.geometry.spacingKnown[axis] || block[axis] > 1;
    }
    reduced.geometry.size = size;
    reduced.geometry = reduced.geometry.binned(block);
    return reduced;
}

} // namespace raysum
