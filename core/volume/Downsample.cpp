#include "core/volume/Downsample.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace raysum {
namespace {

struct BlockTotal {
    double sum = 0;
    std::int64_t count = 0;
};

IndexRange blockRange(std::int64_t index, std::int64_t block, std::int64_t size) {
    return {index * block, std::min((index + 1) * block, size)};
}

template <typename T>
void addRow(std::span<const T> row, std::int64_t block, std::span<BlockTotal> totals) {
    for (std::int64_t index = 0; index < std::ssize(totals); ++index) {
        const IndexRange columns = blockRange(index, block, std::ssize(row));
        BlockTotal total = totals[index];
        for (const T value : row.subspan(columns.begin, columns.count())) {
            if (std::is_integral_v<T> || std::isfinite(value)) {
                total.sum += value;
                ++total.count;
            }
        }
        totals[index] = total;
    }
}

template <typename T>
void averageRow(const Volume& volume, std::int64_t blockX, IndexRange rows, IndexRange slices, std::span<float> means) {
    const Size3 strides = volume.strides();
    const std::span<const T> voxels = volume.voxels.as<T>();
    std::vector<BlockTotal> totals(means.size());
    for (std::int64_t z = slices.begin; z < slices.end; ++z) {
        for (std::int64_t y = rows.begin; y < rows.end; ++y) {
            addRow(voxels.subspan(z * strides.z + y * strides.y, strides.y), blockX, totals);
        }
    }
    std::ranges::transform(totals, means.begin(), [rescale = volume.rescale](const BlockTotal& total) {
        if (total.count == 0) {
            return std::numeric_limits<float>::quiet_NaN();
        }
        return static_cast<float>(rescale.slope * total.sum / static_cast<double>(total.count) + rescale.intercept);
    });
}

Volume emptyReduced(const Volume& volume, const Size3& block) {
    const Size3 size = volume.size();
    Volume reduced = volume;
    reduced.voxels = Array({ceilDivide(size.z, block.z), ceilDivide(size.y, block.y), ceilDivide(size.x, block.x)},
                           ValueType::Float32);
    reduced.rescale = {};
    // An unknown spacing counts as 1, so a reduced axis must state its own for the volume to keep its extent.
    for (const Axis axis : allAxes) {
        if (block[axis] > 1) {
            reduced.statedSpacingMm[axis] = volume.spacingMm()[axis] * static_cast<double>(block[axis]);
        }
    }
    return reduced;
}

} // namespace

Volume downsample(const Volume& volume, const Size3& block, const Progress& progress) {
    Volume reduced = emptyReduced(volume, block);
    const Size3 from = volume.size();
    const Size3 to = reduced.size();
    const std::span<float> means = reduced.voxels.as<float>();
    for (std::int64_t z = 0; z < to.z; ++z) {
        progress(static_cast<double>(z) / static_cast<double>(to.z));
        tbb::parallel_for(std::int64_t{0}, to.y, [&](std::int64_t y) {
            visitVoxelType(volume.voxels.type(), [&]<typename T>(T) {
                averageRow<T>(volume, block.x, blockRange(y, block.y, from.y), blockRange(z, block.z, from.z),
                              means.subspan((z * to.y + y) * to.x, to.x));
            });
        });
    }
    return reduced;
}

} // namespace raysum
