// Each lane follows one pixel. Positions are counted from a detector column near the line's first pixel, so a float
// holds them well.

#include "core/cpu/reconstruction/BackProjectRow.h"

#include "core/cpu/simd/Targets.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/reconstruction/BackProjectRow.cpp"
#include <hwy/foreach_target.h>

#include "core/cpu/simd/Values-inl.h"

HWY_BEFORE_NAMESPACE();
namespace raysum::HWY_NAMESPACE {
namespace {

void addRowToTile(std::span<const float> row, const PixelToDetector& map, PixelTile& tile) {
    using Tag = hn::CappedTag<float, 16>;
    const Tag d;
    const hn::RebindToSigned<Tag> integers;
    const std::int64_t columnCount = std::ssize(row);
    const auto perU = hn::Set(d, static_cast<float>(map.perU));
    const std::int64_t width = tile.u.count();

    for (std::int64_t v = tile.v.begin; v < tile.v.end; ++v) {
        const double start = map.columnAt(static_cast<double>(tile.u.begin), static_cast<double>(v));
        const auto base = static_cast<std::int64_t>(std::clamp(start, 0.0, static_cast<double>(columnCount)));
        const auto first = hn::Set(d, static_cast<float>(start - static_cast<double>(base)));
        const auto lowest = hn::Set(d, static_cast<float>(-1 - base));
        const auto highest = hn::Set(d, static_cast<float>(columnCount - base));
        float* sums = &tile.sums[(v - tile.v.begin) * PixelTile::width];
        auto pixels = hn::Iota(d, 0);
        for (std::int64_t u = 0; u < width; u += laneCount<Tag>) {
            const auto positions = hn::Clamp(hn::MulAdd(pixels, perU, first), lowest, highest);
            const auto whole = hn::Floor(positions);
            const auto indices = hn::Add(hn::ConvertInRangeTo(integers, whole), hn::Set(integers, base + 1));
            const auto left = hn::GatherIndex(d, row.data() - 1, indices);
            const auto right = hn::GatherIndex(d, row.data(), indices);
            const auto value = hn::MulAdd(hn::Sub(positions, whole), hn::Sub(right, left), left);
            hn::Store(hn::Add(hn::Load(d, sums + u), value), d, sums + u);
            pixels = hn::Add(pixels, hn::Set(d, laneCount<Tag>));
        }
    }
}

} // namespace
} // namespace raysum::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace raysum {

HWY_EXPORT(addRowToTile);

void backProjectRow(std::span<const float> row, const PixelToDetector& map, PixelTile& tile) {
    HWY_DYNAMIC_DISPATCH(addRowToTile)(row, map, tile);
}

} // namespace raysum
#endif
