#include "io/support/MaskResampler.h"

#include "core/cpu/ParallelChunks.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>
#include <cmath>
#include <functional>

namespace raysum {
namespace {

/// The affine map from a volume's indices to a mask's, plus a half, so that the floor is the nearest voxel.
class NearestVoxelMap {
public:
    NearestVoxelMap(const ImageGeometry& volume, const ImageGeometry& mask) : m_size(volume.size) {
        // A centre on the border of two voxels goes to the higher one, as in ITK, whichever way the arithmetic rounds.
        constexpr double half = 0.5 + 1e-6;
        m_first = mask.worldToIndex(volume.originMm) + Vec3{half, half, half};
        ImageGeometry centered = mask;
        centered.originMm = {};
        for (const Axis axis : allAxes) {
            m_steps[axis] = centered.worldToIndex(volume.spacingMm[axis] * volume.direction[axis]);
        }
    }

    [[nodiscard]] Vec3 at(const Size3& voxel) const {
        const Vec3 index = toVec3(voxel);
        return m_first + index.x * m_steps.x + index.y * m_steps.y + index.z * m_steps.z;
    }

    [[nodiscard]] const Vec3& stepAlongRow() const { return m_steps.x; }

    /// The columns of a row of the volume that fall into a box of the mask. Adjacent boxes share none and miss none.
    [[nodiscard]] IndexRange columnsWithin(const Box& box, std::int64_t y, std::int64_t z) const {
        const Vec3 start = at({0, y, z});
        double begin = 0;
        auto end = static_cast<double>(m_size.x);
        for (const Axis axis : allAxes) {
            const double low = static_cast<double>(box[axis].begin) - start[axis];
            const double high = static_cast<double>(box[axis].end) - start[axis];
            if (const double step = m_steps.x[axis]; step > 0) {
                begin = std::max(begin, std::ceil(low / step));
                end = std::min(end, std::ceil(high / step));
            } else if (step < 0) {
                begin = std::max(begin, std::floor(high / step) + 1);
                end = std::min(end, std::floor(low / step) + 1);
            } else if (!(low <= 0 && high > 0)) {
                return {};
            }
        }
        return begin < end ? IndexRange{static_cast<std::int64_t>(begin), static_cast<std::int64_t>(end)}
                           : IndexRange();
    }

private:
    Size3 m_size;
    Vec3 m_first;
    PerAxis<Vec3> m_steps;
};

std::vector<Size3> cornerVoxels(const Size3& size) {
    std::vector<Size3> corners;
    for (const std::int64_t z : {std::int64_t{0}, size.z - 1}) {
        for (const std::int64_t y : {std::int64_t{0}, size.y - 1}) {
            corners.insert(corners.end(), {{0, y, z}, {size.x - 1, y, z}});
        }
    }
    return corners;
}

std::optional<Box> neededBox(const ImageGeometry& volume, const ImageGeometry& mask) {
    const NearestVoxelMap map(volume, mask);
    const std::vector<Size3> corners = cornerVoxels(volume.size);
    Box box;
    for (const Axis axis : allAxes) {
        const auto indexOf = [&](const Size3& corner) { return std::floor(map.at(corner)[axis]); };
        const auto [first, last] = std::ranges::minmax(corners, {}, indexOf);
        const double begin = std::max(indexOf(first), 0.0);
        const double end = std::min(indexOf(last) + 1, static_cast<double>(mask.size[axis]));
        if (!(begin < end)) {
            return std::nullopt;
        }
        box[axis] = {static_cast<std::int64_t>(begin), static_cast<std::int64_t>(end)};
    }
    return box;
}

/// Calls `use` with each column of row (y, z) of the volume that falls into the box, and the box's value there.
template <typename T, typename Function>
void sampleRow(const NearestVoxelMap& map, std::span<const T> values, const Box& box, std::int64_t y, std::int64_t z,
               const Function& use) {
    const IndexRange columns = map.columnsWithin(box, y, z);
    const Vec3 start = map.at({0, y, z}) - toVec3({box.x.begin, box.y.begin, box.z.begin});
    const Vec3 step = map.stepAlongRow();
    const Size3 size = sizeOf(box);
    const auto floorWithin = [](double index, std::int64_t count) {
        return std::clamp<std::int64_t>(static_cast<std::int64_t>(index), 0, count - 1);
    };
    for (std::int64_t x = columns.begin; x < columns.end; ++x) {
        const Vec3 at = start + static_cast<double>(x) * step;
        use(x, values[(floorWithin(at.z, size.z) * size.y + floorWithin(at.y, size.y)) * size.x +
                      floorWithin(at.x, size.x)]);
    }
}

/// Sets the blocks of `selected` in which row (y, z) of the volume meets a value above 0.
template <typename T>
void selectAlongRow(const NearestVoxelMap& map, const Volume& slab, const Box& box, std::int64_t y, std::int64_t z,
                    std::int64_t block, std::span<std::uint8_t> selected) {
    sampleRow<T>(map, slab.voxels.as<T>(), box, y, z, [&, rescale = slab.rescale](std::int64_t x, T stored) {
        if (const double value = rescale.slope * stored + rescale.intercept; value > 0 && std::isfinite(value)) {
            selected[block == 1 ? x : x / block] = 1;
        }
    });
}

/// Calls `use` with each row (y, z) of the volume and the index of its first block. Rows of one block share a thread.
void forEachRowOfBlocks(const Size3& volume, std::int64_t block, const Progress& progress,
                        const std::function<void(std::int64_t y, std::int64_t z, std::int64_t first)>& use) {
    const Size3 size{ceilDivide(volume.x, block), ceilDivide(volume.y, block), ceilDivide(volume.z, block)};
    const auto samplesPerRow = static_cast<double>(volume.x) * std::pow(static_cast<double>(block), 2);
    runInChunks(size.y * size.z, samplesPerRow, progress, [&](std::int64_t row) {
        const IndexRange rows = blockOf({0, volume.y}, block, row % size.y);
        const IndexRange slices = blockOf({0, volume.z}, block, row / size.y);
        for (std::int64_t z = slices.begin; z < slices.end; ++z) {
            for (std::int64_t y = rows.begin; y < rows.end; ++y) {
                use(y, z, row * size.x);
            }
        }
    });
}

} // namespace

bool isSameGrid(const ImageGeometry& volume, const ImageGeometry& mask) {
    const NearestVoxelMap map(volume, mask);
    return std::ranges::all_of(cornerVoxels(volume.size), [&](const Size3& corner) {
        const Vec3 at = map.at(corner);
        return Vec3{std::floor(at.x), std::floor(at.y), std::floor(at.z)} == toVec3(corner);
    });
}

double coveredFraction(const ImageGeometry& volume, const ImageGeometry& mask) {
    const NearestVoxelMap map(volume, mask);
    const Size3 size = volume.size;
    const std::int64_t covered = tbb::parallel_reduce(
        tbb::blocked_range<std::int64_t>(0, size.y * size.z), std::int64_t{0},
        [&](const tbb::blocked_range<std::int64_t>& rows, std::int64_t count) {
            for (std::int64_t row = rows.begin(); row < rows.end(); ++row) {
                count += map.columnsWithin(wholeBox(mask.size), row % size.y, row / size.y).count();
            }
            return count;
        },
        std::plus<>());
    return static_cast<double>(covered) / static_cast<double>(elementCount(shapeOf(size)));
}

MaskResampler::MaskResampler(const ImageGeometry& volume, const ImageGeometry& mask, std::int64_t block)
    : m_volume(volume), m_mask(mask), m_block(block),
      m_selected(shapeOf(volume.binned({block, block, block}).size), ScalarType::UInt8) {
    std::ranges::fill(m_selected.as<std::uint8_t>(), 0);
}

std::optional<Box> MaskResampler::maskBox() const {
    return neededBox(m_volume, m_mask);
}

void MaskResampler::add(const Volume& slab, const Box& box, const Progress& progress) {
    const NearestVoxelMap map(m_volume, m_mask);
    const std::span<std::uint8_t> selected = m_selected.as<std::uint8_t>();
    const auto select = visitVoxelType(slab.type, []<typename T>(T) { return &selectAlongRow<T>; });
    forEachRowOfBlocks(m_volume.size, m_block, progress, [&](std::int64_t y, std::int64_t z, std::int64_t first) {
        select(map, slab, box, y, z, m_block, selected.subspan(first));
    });
}

LabelResampler::LabelResampler(const ImageGeometry& volume, const ImageGeometry& labels, std::int64_t block)
    : m_volume(volume), m_source(labels), m_block(block),
      m_labels(shapeOf(volume.binned({block, block, block}).size), ScalarType::UInt32),
      m_votes(block > 1 ? m_labels.as<std::uint32_t>().size() : 0) {
    std::ranges::fill(m_labels.as<std::uint32_t>(), 0);
}

std::optional<Box> LabelResampler::labelsBox() const {
    return neededBox(m_volume, m_source);
}

void LabelResampler::add(const Array& slab, const Box& box, const Progress& progress) {
    const NearestVoxelMap map(m_volume, m_source);
    const std::span<std::uint32_t> labels = m_labels.as<std::uint32_t>();
    const std::span<const std::uint32_t> values = slab.as<std::uint32_t>();
    forEachRowOfBlocks(m_volume.size, m_block, progress, [&](std::int64_t y, std::int64_t z, std::int64_t first) {
        sampleRow(map, values, box, y, z, [&](std::int64_t x, std::uint32_t label) {
            if (m_block == 1) {
                labels[first + x] = label;
            } else if (label != 0) {
                const std::int64_t at = first + x / m_block;
                labels[at] = m_votes[at] == 0 ? label : labels[at];
                m_votes[at] = labels[at] == label ? m_votes[at] + 1 : m_votes[at] - 1;
            }
        });
    });
}

} // namespace raysum
