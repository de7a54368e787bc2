// Joseph's method on a tile. Each lane follows one ray. At each step the rays of a vector cross a short window of one
// line, so they pick their voxels with register shuffles, which are several times faster than gathers.

#include "core/cpu/simd/ParallelBeamTile.h"

#include "core/cpu/simd/Targets.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/simd/ParallelBeamTile.cpp"
#include <hwy/foreach_target.h>

#include "core/cpu/simd/Reducers-inl.h"

HWY_BEFORE_NAMESPACE();
namespace raysum::HWY_NAMESPACE {
namespace {

// Positions are in fixed point. They start afresh from double precision in each tile, so errors do not build up.
constexpr int fractionBits = 24;
constexpr std::int64_t oneVoxel = std::int64_t{1} << fractionBits;

HWY_INLINE std::int64_t toFixed(double position) {
    return static_cast<std::int64_t>(position * oneVoxel);
}

// Each lane's place in the window lies below twice the number of lanes.
template <bool hasMissing, class D, class Places>
HWY_INLINE hn::Vec<D> interpolate(D d, const float* window, Places places) {
    const hn::RebindToSigned<D> integers;
    const auto indices = hn::IndicesFromVec(d, hn::ShiftRight<fractionBits>(places));
    const float* upper = window + laneCount<D>;
    const auto left = hn::TwoTablesLookupLanes(d, hn::LoadU(d, window), hn::LoadU(d, upper), indices);
    const auto right = hn::TwoTablesLookupLanes(d, hn::LoadU(d, window + 1), hn::LoadU(d, upper + 1), indices);
    const auto fraction = hn::ConvertTo(d, hn::And(places, hn::Set(integers, oneVoxel - 1)));
    const auto rightShare = hn::Mul(fraction, hn::Set(d, 1.0F / oneVoxel));
    return mixLanes<hasMissing>(d, left, right, rightShare);
}

// Counts steps from the tile's first, so that they fit a lane.
template <class D>
HWY_INLINE hn::Vec<D> stepsInTile(D d, const std::int64_t* steps, IndexRange tile) {
    const hn::CappedTag<std::int64_t, laneCount<D>> wide;
    const hn::Rebind<std::int32_t, decltype(wide)> narrow;
    std::array<std::int32_t, laneCount<D>> lanes; // NOLINT(*-member-init): written before it is read
    for (std::int64_t lane = 0; lane < laneCount<D>; lane += laneCount<decltype(wide)>) {
        const auto fromFirst = hn::Sub(hn::LoadU(wide, steps + lane), hn::Set(wide, tile.begin));
        hn::StoreU(hn::DemoteTo(narrow, fromFirst), narrow, &lanes[lane]);
    }
    return hn::LoadU(d, lanes.data());
}

template <LaneReducer R, bool limited>
HWY_NOINLINE void trace(const Tile& tile, std::int64_t slice, const ParallelBeamTile& group,
                        typename R::Total* totals) {
    constexpr bool hasMissing = R::Total::skipsMissing;
    const ParallelRays rays = group.rays;
    const IndexRange columns = group.columns;
    using Tag = R::Tag;
    constexpr std::int64_t lanes = laneCount<Tag>;
    const hn::RebindToSigned<Tag> integers;

    // The window starts at the ray that lies lowest in the line.
    const std::int64_t lowestLane = rays.perColumn < 0 ? lanes - 1 : 0;
    const auto perLane = static_cast<std::int32_t>(lanes > 1 ? toFixed(rays.perColumn) : 0);
    const auto laneOffsets = hn::Mul(hn::Iota(integers, -lowestLane), hn::Set(integers, perLane));

    const float* lines = tile.lines(slice);
    const IndexRange steps = tile.steps();
    const std::int64_t tileStart = tile.across().begin * oneVoxel;
    const auto perStep = static_cast<std::int32_t>(toFixed(rays.perStep));
    const std::int64_t toNextWindow = perStep + tile.lineStride() * oneVoxel;

    for (std::int64_t column = columns.begin; column < columns.end; column += lanes) {
        std::int64_t window =
            toFixed(rays.across(static_cast<double>(column + lowestLane), static_cast<double>(steps.begin))) -
            tileStart;
        auto phase = hn::Set(integers, static_cast<std::int32_t>(window % oneVoxel));
        const std::int64_t ray = column - columns.begin;
        const auto first = limited ? stepsInTile(integers, group.firstSteps + ray, steps) : hn::Zero(integers);
        const auto end = limited ? stepsInTile(integers, group.endSteps + ray, steps) : hn::Zero(integers);
        R reducer;
        for (std::int64_t step = steps.begin; step < steps.end; ++step) {
            const auto places = hn::Add(hn::And(phase, hn::Set(integers, oneVoxel - 1)), laneOffsets);
            auto samples = interpolate<hasMissing>(Tag(), lines + (window >> fractionBits), places);
            if constexpr (limited) {
                const auto now = hn::Set(integers, static_cast<std::int32_t>(step - steps.begin));
                const auto counts = hn::RebindMask(Tag(), hn::AndNot(hn::Lt(now, first), hn::Lt(now, end)));
                samples = hn::IfThenElse(counts, samples, hn::Set(Tag(), hasMissing ? missingValue<float> : 0));
            }
            reducer.add(samples);
            phase = hn::Add(phase, hn::Set(integers, perStep));
            window += toNextWindow;
        }
        reducer.mergeEachLane(totals + ray);
    }
}

template <bool limited, Reducer Total>
void traceInGroups(const Tile& tile, std::int64_t slice, const ParallelBeamTile& group, Total* totals) {
    if (std::abs(group.rays.perColumn) <= widestRayGap) {
        trace<InLanes<Total, hn::CappedTag<float, widestRayGroup>>, limited>(tile, slice, group, totals);
    } else {
        trace<InLanes<Total, OneLane<float>>, limited>(tile, slice, group, totals);
    }
}

void reduceRays(const Tile& tile, std::int64_t slice, const ParallelBeamTile& group) {
    if (group.firstSteps == nullptr) {
        traceInGroups<false>(tile, slice, group, static_cast<Sum<double>*>(group.totals.first));
    } else {
        group.totals.visit([&](auto* totals) { traceInGroups<true>(tile, slice, group, totals); });
    }
}

} // namespace
} // namespace raysum::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace raysum {

HWY_EXPORT(reduceRays);

void reduceParallelBeamTile(const Tile& tile, std::int64_t slice, const ParallelBeamTile& group) {
    HWY_DYNAMIC_DISPATCH(reduceRays)(tile, slice, group);
}

} // namespace raysum
#endif
