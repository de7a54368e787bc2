// Joseph's method for a fan or a cone on a tile. Each lane follows one row of a column. At each step all rows pass
// between the same two lines, so a short window of these is interpolated once, and the lanes pick from it with register
// shuffles.

#include "core/cpu/simd/ConeBeamRows.h"

#include "core/cpu/simd/Targets.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/simd/ConeBeamRows.cpp"
#include <hwy/foreach_target.h>

#include "core/cpu/simd/Reducers-inl.h"

HWY_BEFORE_NAMESPACE();
namespace raysum::HWY_NAMESPACE {
namespace {

using Tag = hn::CappedTag<float, widestRayGroup>;
using Floats = hn::Vec<Tag>;

// Heights are in fixed point, of which a float takes the leading bits of the fraction.
constexpr int fractionBits = 32;
constexpr int floatBits = 24;

HWY_INLINE std::int64_t toFixed(double slices) {
    return static_cast<std::int64_t>(std::floor(slices * 0x1p32));
}

HWY_INLINE float fractionOf(std::int64_t height) {
    return static_cast<float>(static_cast<std::uint32_t>(height) >> (fractionBits - floatBits)) * 0x1p-24F;
}

/// Where the rays of a column meet one plane of voxels.
struct PlaneCrossing {
    const float* left;
    const float* right;
    float rightShare;
    float rowGap;
};

HWY_INLINE PlaneCrossing planeCrossingAt(const ConeBeamTile& source, const ConeBeamRows& rays, std::int64_t step) {
    const Tile& tile = *source.tile;
    const auto line = [&](double index) {
        const double slice = index - static_cast<double>(source.slices.begin);
        return slice >= 0 && slice < static_cast<double>(source.slices.count())
                   ? tile.lines(static_cast<std::int64_t>(slice)) + (step - tile.steps().begin) * tile.lineStride()
                   : source.blankLine;
    };
    const double across = rays.across.at(step);
    const double before = std::floor(across);
    return {line(before), line(before + 1), static_cast<float>(across - before),
            static_cast<float>(rays.rowGap.at(step))};
}

/// `height` is that of the first lane, from the start of the lines.
template <bool hasMissing>
HWY_INLINE Floats samplePlane(const PlaneCrossing& crossing, std::int64_t height) {
    const Tag d;
    const hn::RebindToSigned<Tag> integers;
    const float* left = crossing.left + (height >> fractionBits);
    const float* right = crossing.right + (height >> fractionBits);
    const Floats rightShare = hn::Set(d, crossing.rightShare);
    const Floats lower = mixLanes<hasMissing>(d, hn::LoadU(d, left), hn::LoadU(d, right), rightShare);
    const Floats upper =
        mixLanes<hasMissing>(d, hn::LoadU(d, left + laneCount<Tag>), hn::LoadU(d, right + laneCount<Tag>), rightShare);

    const Floats places = hn::MulAdd(hn::Iota(d, 0), hn::Set(d, crossing.rowGap), hn::Set(d, fractionOf(height)));
    const auto below = hn::ConvertInRangeTo(integers, places);
    const auto above = hn::Add(below, hn::Set(integers, 1));
    return mixLanes<hasMissing>(d, hn::TwoTablesLookupLanes(d, lower, upper, hn::IndicesFromVec(d, below)),
                                hn::TwoTablesLookupLanes(d, lower, upper, hn::IndicesFromVec(d, above)),
                                hn::Sub(places, hn::ConvertTo(d, below)));
}

template <Reducer Total>
HWY_NOINLINE void trace(const ConeBeamTile& source, const ConeBeamRows& rays, std::span<const PlaneCrossing> crossings,
                        Total* totals) {
    const hn::RebindToSigned<Tag> integers;
    const IndexRange steps = source.tile->steps();
    const auto lineStart = static_cast<double>(source.tile->across().begin);
    for (std::int64_t row = 0; row < rays.rowCount; row += laneCount<Tag>) {
        const auto first = hn::LoadU(integers, rays.firstSteps + row);
        const auto end = hn::LoadU(integers, rays.endSteps + row);
        // Beyond these steps the window may leave the tile.
        const IndexRange taken{std::max<std::int64_t>(steps.begin, hn::ReduceMin(integers, first)),
                               std::min<std::int64_t>(steps.end, hn::ReduceMax(integers, end))};
        if (taken.count() <= 0) {
            continue;
        }
        const auto rows = static_cast<double>(row);
        std::int64_t height = toFixed(rays.firstUp.at(taken.begin) + rows * rays.rowGap.at(taken.begin) - lineStart);
        const std::int64_t rise = toFixed(rays.firstUp.perStep + rows * rays.rowGap.perStep);
        InLanes<Total, Tag> reducer;
        for (std::int64_t step = taken.begin; step < taken.end; ++step, height += rise) {
            const auto now = hn::Set(integers, static_cast<std::int32_t>(step));
            const auto counts = hn::RebindMask(Tag(), hn::AndNot(hn::Lt(now, first), hn::Lt(now, end)));
            reducer.add(hn::IfThenElse(counts, samplePlane<Total::skipsMissing>(crossings[step - steps.begin], height),
                                       hn::Set(Tag(), Total::skipsMissing ? missingValue<float> : 0)));
        }
        reducer.mergeEachLane(totals + row);
    }
}

void reduceColumn(const ConeBeamTile& source, const ConeBeamRows& rays) {
    const IndexRange steps = source.tile->steps();
    std::array<PlaneCrossing, Tile::maxSteps> crossings; // NOLINT(*-member-init): written before it is read
    for (std::int64_t step = steps.begin; step < steps.end; ++step) {
        crossings[step - steps.begin] = planeCrossingAt(source, rays, step);
    }
    rays.totals.visit([&](auto* totals) { trace(source, rays, crossings, totals); });
}

} // namespace
} // namespace raysum::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace raysum {

HWY_EXPORT(reduceColumn);

void reduceConeBeamRows(const ConeBeamTile& source, const ConeBeamRows& rays) {
    HWY_DYNAMIC_DISPATCH(reduceColumn)(source, rays);
}

} // namespace raysum
#endif
