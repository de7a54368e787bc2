#include "core/cpu/simd/CopyVoxels.h"

#include "core/cpu/simd/Targets.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/simd/CopyVoxels.cpp"
#include <hwy/foreach_target.h>

#include "core/cpu/simd/Values-inl.h"

#include <hwy/cache_control.h>

HWY_BEFORE_NAMESPACE();
namespace raysum::HWY_NAMESPACE {
namespace {

template <typename T>
struct Rows {
    T* first;
    std::int64_t stride;

    [[nodiscard]] T* operator[](std::int64_t row) const { return first + row * stride; }
    [[nodiscard]] Rows from(std::int64_t row, std::int64_t column) const { return {(*this)[row] + column, stride}; }
};

/// The processor does not prefetch short reads that lie far apart, so this prefetches the rows that come 16 later.
/// Past the last row those are the ones `following`, of which there are as many.
template <typename Number, typename Voxel>
HWY_NOINLINE void transformRows(const ValueTransform<Number> transform, Rows<const Voxel> from,
                                Rows<const Voxel> following, Rows<float> to, std::int64_t rowCount,
                                std::int64_t length) {
    using Tag = hn::ScalableTag<Number>;
    const hn::Rebind<float, Tag> floats;
    const std::int64_t rowsAhead = std::min<std::int64_t>(16, rowCount);
    for (std::int64_t row = 0; row < rowCount; ++row) {
        const Voxel* ahead = row + rowsAhead < rowCount ? from[row + rowsAhead] : following[row + rowsAhead - rowCount];
        hwy::Prefetch(ahead + length - 1);
        // The last vector overlaps the one before it.
        for (std::int64_t next = 0; next < length && length >= laneCount<Tag>; next += laneCount<Tag>) {
            const std::int64_t x = std::min(next, length - laneCount<Tag>);
            hwy::Prefetch(ahead + x);
            const auto values = loadTransformed(Tag(), transform, from[row] + x);
            if constexpr (std::is_same_v<Number, float>) {
                hn::StoreU(values, floats, to[row] + x);
            } else {
                hn::StoreU(hn::DemoteTo(floats, values), floats, to[row] + x);
            }
        }
        for (std::int64_t x = 0; x < length && length < laneCount<Tag>; ++x) {
            to[row][x] = static_cast<float>(transform(from[row][x]));
        }
    }
}

HWY_INLINE void transposeFourByFour(Rows<float> from, Rows<float> to) {
    const hn::Full128<float> d;
    const auto row0 = hn::LoadU(d, from[0]);
    const auto row1 = hn::LoadU(d, from[1]);
    const auto row2 = hn::LoadU(d, from[2]);
    const auto row3 = hn::LoadU(d, from[3]);
    const auto evenLeft = hn::InterleaveLower(d, row0, row2);
    const auto evenRight = hn::InterleaveUpper(d, row0, row2);
    const auto oddLeft = hn::InterleaveLower(d, row1, row3);
    const auto oddRight = hn::InterleaveUpper(d, row1, row3);
    hn::StoreU(hn::InterleaveLower(d, evenLeft, oddLeft), d, to[0]);
    hn::StoreU(hn::InterleaveUpper(d, evenLeft, oddLeft), d, to[1]);
    hn::StoreU(hn::InterleaveLower(d, evenRight, oddRight), d, to[2]);
    hn::StoreU(hn::InterleaveUpper(d, evenRight, oddRight), d, to[3]);
}

HWY_NOINLINE void transpose(Rows<float> from, Rows<float> to, std::int64_t rowCount, std::int64_t length) {
    const std::int64_t wholeRows = rowCount / 4 * 4;
    const std::int64_t wholeLength = length / 4 * 4;
    for (std::int64_t x = 0; x < wholeLength; x += 4) {
        for (std::int64_t row = 0; row < wholeRows; row += 4) {
            transposeFourByFour(from.from(row, x), to.from(x, row));
        }
    }
    for (std::int64_t x = wholeRows == rowCount ? wholeLength : 0; x < length; ++x) {
        for (std::int64_t row = x < wholeLength ? wholeRows : 0; row < rowCount; ++row) {
            to[x][row] = from[row][x];
        }
    }
}

// Goes through a small block, so that both memory and the copy are touched a whole cache line at a time.
template <typename Number, typename Voxel>
void transformRowsToColumns(const ValueTransform<Number>& transform, Rows<const Voxel> from,
                            Rows<const Voxel> following, Rows<float> to, std::int64_t rowCount, std::int64_t length) {
    constexpr std::int64_t blockRows = 16;
    constexpr std::int64_t blockLength = 32;
    alignas(64) std::array<float, blockRows * blockLength> storage; // NOLINT(*-member-init): written before it is read
    const Rows<float> block{storage.data(), blockLength};
    for (std::int64_t row = 0; row < rowCount; row += blockRows) {
        const std::int64_t rows = std::min(blockRows, rowCount - row);
        const Rows<const Voxel> next =
            row + rows < rowCount ? from.from(std::min(row + rows, rowCount - rows), 0) : following;
        for (std::int64_t x = 0; x < length; x += blockLength) {
            const std::int64_t columns = std::min(blockLength, length - x);
            transformRows(transform, from.from(row, x), next.from(0, x), block, rows, columns);
            transpose(block, to.from(x, row), rows, columns);
        }
    }
}

template <typename Voxel>
void copyBox(const Volume& volume, const ValueTransformSpec& spec, const VoxelBox& box, float* copy) {
    const SampleTransform<Voxel> transform(spec);
    const Size3 strides = volume.strides();
    const auto& [x, y, z] = box.range;
    const Voxel* corner = volume.voxels.as<Voxel>().data() + x.begin + y.begin * strides.y + z.begin * strides.z;
    const Axis rowAxis = box.copyStrides.z == 1 ? Axis::Z : Axis::Y;
    const Axis planeAxis = rowAxis == Axis::Z ? Axis::Y : Axis::Z;
    for (std::int64_t plane = 0; plane < box.range[planeAxis].count(); ++plane) {
        const Rows<const Voxel> from{corner + plane * strides[planeAxis], strides[rowAxis]};
        const Rows<const Voxel> following =
            from.from(0, plane + 1 < box.range[planeAxis].count() ? strides[planeAxis] : 0);
        float* to = copy + plane * box.copyStrides[planeAxis];
        if (box.copyStrides.x == 1) {
            transformRows(transform, from, following, {to, box.copyStrides[rowAxis]}, box.range[rowAxis].count(),
                          x.count());
        } else {
            transformRowsToColumns(transform, from, following, {to, box.copyStrides.x}, box.range[rowAxis].count(),
                                   x.count());
        }
    }
}

void copyAnyVoxels(const Volume& volume, const ValueTransformSpec& spec, const VoxelBox& box, float* copy) {
    visitVoxelType(volume.voxels.type(), [&]<typename Voxel>(Voxel) { copyBox<Voxel>(volume, spec, box, copy); });
}

} // namespace
} // namespace raysum::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace raysum {

HWY_EXPORT(copyAnyVoxels);

void copyVoxels(const Volume& volume, const ValueTransformSpec& spec, const VoxelBox& box, float* copy) {
    HWY_DYNAMIC_DISPATCH(copyAnyVoxels)(volume, spec, box, copy);
}

} // namespace raysum
#endif
