// Joseph's method on a tile. Each lane follows one ray. At each step the rays of a vector cross a short window of one
// line, so they pick their voxels with register shuffles, which are several times faster than gathers.

#include "core/cpu/simd/TileRays.h"

#include "core/cpu/simd/Targets.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/simd/TileRays.cpp"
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
template <class D, class Places>
HWY_INLINE hn::Vec<D> interpolate(D d, const float* window, Places places) {
    const hn::RebindToSigned<D> integers;
    const auto indices = hn::IndicesFromVec(d, hn::ShiftRight<fractionBits>(places));
    const float* upper = window + laneCount<D>;
    const auto left = hn::TwoTablesLookupLanes(d, hn::LoadU(d, window), hn::LoadU(d, upper), indices);
    const auto right = hn::TwoTablesLookupLanes(d, hn::LoadU(d, window + 1), hn::LoadU(d, upper + 1), indices);
    const auto fraction = hn::ConvertTo(d, hn::And(places, hn::Set(integers, oneVoxel - 1)));
    return hn::MulAdd(hn::Mul(fraction, hn::Set(d, 1.0F / oneVoxel)), hn::Sub(right, left), left);
}

template <Reducer R>
void trace(const Tile& tile, std::int64_t slice, const ParallelRays rays, IndexRange bins, typename R::Total* totals) {
    using Tag = R::Tag;
    constexpr std::int64_t lanes = laneCount<Tag>;
    const hn::RebindToSigned<Tag> integers;

    // The window starts at the ray that lies lowest in the line.
    const std::int64_t lowestLane = rays.perBin < 0 ? lanes - 1 : 0;
    const auto perLane = static_cast<std::int32_t>(lanes > 1 ? toFixed(rays.perBin) : 0);
    const auto laneOffsets = hn::Mul(hn::Iota(integers, -lowestLane), hn::Set(integers, perLane));

    const float* lines = tile.lines(slice);
    const IndexRange steps = tile.steps();
    const std::int64_t tileStart = tile.across().begin * oneVoxel;
    const auto perStep = static_cast<std::int32_t>(toFixed(rays.perStep));
    const std::int64_t toNextWindow = perStep + tile.lineStride() * oneVoxel;

    for (std::int64_t bin = bins.begin; bin < bins.end; bin += lanes) {
        std::int64_t window =
            toFixed(rays.across(static_cast<double>(bin + lowestLane), static_cast<double>(steps.begin))) - tileStart;
        auto phase = hn::Set(integers, static_cast<std::int32_t>(window % oneVoxel));
        R reducer;
        for (std::int64_t step = steps.begin; step < steps.end; ++step) {
            const auto places = hn::Add(hn::And(phase, hn::Set(integers, oneVoxel - 1)), laneOffsets);
            reducer.add(interpolate(Tag(), lines + (window >> fractionBits), places));
            phase = hn::Add(phase, hn::Set(integers, perStep));
            window += toNextWindow;
        }
        reducer.mergeEachLane(totals + (bin - bins.begin));
    }
}

void sumRays(const Tile& tile, std::int64_t slice, const ParallelRays& rays, IndexRange bins, double* sums) {
    if (std::abs(rays.perBin) <= widestRayGap) {
        trace<Summing<hn::CappedTag<float, widestRayGroup>>>(tile, slice, rays, bins, sums);
    } else {
        trace<Summing<OneLane<float>>>(tile, slice, rays, bins, sums);
    }
}

} // namespace
} // namespace raysum::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace raysum {

HWY_EXPORT(sumRays);

void sumTileRays(const Tile& tile, std::int64_t slice, const ParallelRays& rays, IndexRange bins, double* sums) {
    HWY_DYNAMIC_DISPATCH(sumRays)(tile, slice, rays, bins, sums);
}

} // namespace raysum
#endif
