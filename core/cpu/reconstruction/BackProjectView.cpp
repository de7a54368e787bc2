// The lanes follow the slices above one pixel, which all fall between the same two columns. For a cone those two are
// blended first, and each slice then gathers from that line.

#include "core/cpu/reconstruction/BackProjectView.h"

#include "core/cpu/simd/Targets.h"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/reconstruction/BackProjectView.cpp"
#include <hwy/foreach_target.h>

#include "core/cpu/simd/Values-inl.h"

HWY_BEFORE_NAMESPACE();
namespace raysum::HWY_NAMESPACE {
namespace {

using Tag = hn::CappedTag<float, 16>;

/// Two neighbouring columns, with the weights of one pixel.
struct ColumnPair {
    const float* left;
    const float* right;
    float leftWeight;
    float rightWeight;

    [[nodiscard]] HWY_INLINE hn::Vec<Tag> at(std::int64_t row) const {
        const Tag d;
        return hn::MulAdd(hn::Set(d, leftWeight), hn::LoadU(d, left + row),
                          hn::Mul(hn::Set(d, rightWeight), hn::LoadU(d, right + row)));
    }
};

struct ConeRows {
    IndexRange rows;
    float middleRow;
    float firstHeight; ///< Of the tile's first slice above the source, in slices.
};

HWY_INLINE void addCone(const ColumnPair& columns, const ConeRows& cone, float magnification, float* line,
                        float* sums) {
    const Tag d;
    const hn::RebindToSigned<Tag> integers;
    const auto lowest = static_cast<float>(cone.rows.begin - 1);
    const auto highest = static_cast<float>(cone.rows.end);
    const auto rowAt = [&](float height) {
        return static_cast<std::int64_t>(std::clamp(height * magnification + cone.middleRow, lowest, highest) - lowest);
    };
    // Entry 0 of the line is the row before the first. A row to spare on each side allows for rounding.
    const std::int64_t end = std::min(rowAt(cone.firstHeight + VoxelTile::depth - 1) + 3, cone.rows.count() + 3);
    for (std::int64_t row = std::max<std::int64_t>(rowAt(cone.firstHeight) - 1, 0); row < end; row += laneCount<Tag>) {
        hn::StoreU(columns.at(row - 1), d, line + row);
    }
    for (std::int64_t slice = 0; slice < VoxelTile::depth; slice += laneCount<Tag>) {
        const auto heights = hn::Add(hn::Iota(d, static_cast<float>(slice)), hn::Set(d, cone.firstHeight));
        const auto positions = hn::Clamp(hn::MulAdd(heights, hn::Set(d, magnification), hn::Set(d, cone.middleRow)),
                                         hn::Set(d, lowest), hn::Set(d, highest));
        const auto whole = hn::Floor(positions);
        const auto indices = hn::ConvertInRangeTo(integers, hn::Sub(whole, hn::Set(d, lowest)));
        const auto upper = hn::GatherIndex(d, line, indices);
        const auto lower = hn::GatherIndex(d, line + 1, indices);
        const auto value = hn::MulAdd(hn::Sub(positions, whole), hn::Sub(lower, upper), upper);
        hn::Store(hn::Add(hn::Load(d, sums + slice), value), d, sums + slice);
    }
}

void addViewToTile(const TransposedView& view, const ScanGeometry& geometry, const PixelToDetector& pixelMap,
                   VoxelTile& tile, float* line) {
    const Tag d;
    const PixelToDetector map = pixelMap; // A copy, which no store can change.
    const bool diverges = geometry.diverges();
    const bool isCone = geometry.isCone();
    const auto columnCount = static_cast<double>(geometry.detector.columnCount);
    const ConeRows cone{view.rows, static_cast<float>(geometry.middleRow()),
                        static_cast<float>(static_cast<double>(tile.slices.begin) - geometry.sourceSlice())};
    const float* values = view.values + (isCone ? 0 : tile.slices.begin - view.rows.begin);
    const std::int64_t stride = view.columnStride;
    for (std::int64_t v = tile.v.begin; v < tile.v.end; ++v) {
        float* sums = &tile.sums[(v - tile.v.begin) * VoxelTile::side * VoxelTile::depth];
        for (std::int64_t u = tile.u.begin; u < tile.u.end; ++u, sums += VoxelTile::depth) {
            const auto atU = static_cast<double>(u);
            const auto atV = static_cast<double>(v);
            const double magnification = diverges ? 1 / map.depthAt(atU, atV) : 1;
            const double position = map.columnAt(atU, atV) * magnification + 1;
            if (!(position > 0 && position < columnCount + 1)) {
                continue;
            }
            const auto right = static_cast<std::int64_t>(position);
            const auto weight = static_cast<float>(magnification * magnification);
            const float rightWeight = weight * static_cast<float>(position - static_cast<double>(right));
            const ColumnPair columns{values + (right - 1) * stride, values + right * stride, weight - rightWeight,
                                     rightWeight};
            if (isCone) {
                addCone(columns, cone, static_cast<float>(magnification), line, sums);
                continue;
            }
            for (std::int64_t slice = 0; slice < VoxelTile::depth; slice += laneCount<Tag>) {
                hn::Store(hn::Add(hn::Load(d, sums + slice), columns.at(slice)), d, sums + slice);
            }
        }
    }
}

} // namespace
} // namespace raysum::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace raysum {

HWY_EXPORT(addViewToTile);

void backProjectView(const TransposedView& view, const ScanGeometry& geometry, const PixelToDetector& map,
                     VoxelTile& tile, float* line) {
    HWY_DYNAMIC_DISPATCH(addViewToTile)(view, geometry, map, tile, line);
}

} // namespace raysum
#endif
