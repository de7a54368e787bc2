// Joseph's method for rays of any direction on a tile. Each lane follows one ray. Gathers bound the speed, so each
// brings two neighbouring voxels.

#include "core/cpu/simd/PatchTile.h"

#include "core/cpu/simd/Targets.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/simd/PatchTile.cpp"
#include <hwy/foreach_target.h>

#include "core/cpu/simd/Reducers-inl.h"

HWY_BEFORE_NAMESPACE();
namespace raysum::HWY_NAMESPACE {
namespace {

using Tag = hn::CappedTag<float, widestRayGroup>;
using Floats = hn::Vec<Tag>;
using WordTag = hn::RebindToUnsigned<Tag>;
using Words = hn::Vec<WordTag>;

/// FixedPointRamp's short positions, in each lane.
struct Cursors {
    Words positions;
    Words perStep;

    HWY_INLINE Cursors(const FixedPointRay* rays, FixedPointRamp FixedPointRay::* side, int step, int origin) {
        std::array<std::uint32_t, laneCount<Tag>> starts; // NOLINT(*-member-init): written before it is read
        std::array<std::uint32_t, laneCount<Tag>> steps;  // NOLINT(*-member-init)
        for (std::size_t lane = 0; lane < starts.size(); ++lane) {
            starts[lane] = (rays[lane].*side).shortAt(step, origin);
            steps[lane] = (rays[lane].*side).shortPerStep();
        }
        positions = hn::LoadU(WordTag(), starts.data());
        perStep = hn::LoadU(WordTag(), steps.data());
    }

    [[nodiscard]] HWY_INLINE Words indices() const {
        return hn::ShiftRight<FixedPointRamp::shortFractionBits>(positions);
    }

    /// The bits of the fraction, under the exponent of 1.
    [[nodiscard]] HWY_INLINE Floats fractions() const {
        const Floats one = hn::Set(Tag(), 1);
        const Words mask = hn::Set(WordTag(), (1U << FixedPointRamp::shortFractionBits) - 1);
        return hn::Sub(hn::BitCast(Tag(), hn::OrAnd(hn::BitCast(WordTag(), one), positions, mask)), one);
    }

    HWY_INLINE void advance() { positions = hn::Add(positions, perStep); }
};

struct Neighbours {
    Floats before;
    Floats after;
};

HWY_INLINE Neighbours gatherNeighbours(const float* cells, Words byteOffsets) {
#if HWY_TARGET == HWY_SCALAR
    const float* cell = cells + hn::GetLane(byteOffsets) / sizeof(float);
    return {hn::Set(Tag(), cell[0]), hn::Set(Tag(), cell[1])};
#else
    const hn::Repartition<std::int64_t, Tag> pairs;
    const auto* base = reinterpret_cast<const std::int64_t*>(cells);
    const auto wide = hn::BitCast(pairs, byteOffsets);
    const Floats even = hn::BitCast(Tag(), hn::GatherOffset(pairs, base, hn::And(wide, hn::Set(pairs, 0xffffffff))));
    const Floats odd = hn::BitCast(
        Tag(), hn::GatherOffset(
                   pairs, base,
                   hn::BitCast(pairs, hn::ShiftRight<32>(hn::BitCast(hn::RebindToUnsigned<decltype(pairs)>(), wide)))));
    return {hn::InterleaveEven(Tag(), even, odd), hn::InterleaveOdd(Tag(), even, odd)};
#endif
}

/// What bilinear() gives, in each lane.
template <bool hasMissing>
HWY_INLINE Floats mixCorners(const Neighbours& lower, const Neighbours& upper, Floats across, Floats up, bool upFirst) {
    const Tag d;
    const Floats mixed = mixLanes<false>(d, mixLanes<false>(d, lower.before, lower.after, across),
                                         mixLanes<false>(d, upper.before, upper.after, across), up);
    if (!hasMissing || hn::AllFalse(d, hn::IsNaN(mixed))) {
        return mixed;
    }
    const Floats first = upFirst ? up : across;
    const Floats careful = mixLanes<true>(
        d, mixLanes<true>(d, lower.before, upFirst ? upper.before : lower.after, first),
        mixLanes<true>(d, upFirst ? lower.after : upper.before, upper.after, first), upFirst ? across : up);
    return hn::IfThenElse(hn::IsNaN(mixed), careful, mixed);
}

template <Reducer Total>
HWY_NOINLINE void trace(const PatchTile& tile, const PatchLanes& lanes, bool upFirst, Total* totals) {
    const hn::RebindToSigned<Tag> integers;
    const Words lineStride = hn::Set(WordTag(), tile.lineStride);
    const Floats noSample = hn::Set(Tag(), Total::skipsMissing ? missingValue<float> : 0);
    for (std::size_t ray = 0; ray < lanes.rays.size(); ray += laneCount<Tag>) {
        const auto first = hn::LoadU(integers, &lanes.firstSteps[ray]);
        const auto end = hn::LoadU(integers, &lanes.endSteps[ray]);
        if (hn::AllFalse(integers, hn::And(hn::Lt(first, hn::Set(integers, tile.firstStep + PatchTile::stepCount)),
                                           hn::Gt(end, hn::Set(integers, tile.firstStep))))) {
            continue;
        }
        Cursors across(&lanes.rays[ray], &FixedPointRay::across, tile.firstStep, tile.firstAcross);
        Cursors up(&lanes.rays[ray], &FixedPointRay::up, tile.firstStep, tile.firstUp);
        InLanes<Total, Tag> reducer;
        const float* plane = tile.cells;
        for (int step = 0; step < PatchTile::stepCount; ++step, plane += tile.planeStride) {
            const auto now = hn::Set(integers, tile.firstStep + step);
            const auto counts = hn::AndNot(hn::Lt(now, first), hn::Lt(now, end));
            const Words byteOffsets =
                hn::IfThenElseZero(hn::RebindMask(WordTag(), counts),
                                   hn::ShiftLeft<2>(hn::MulAdd(up.indices(), lineStride, across.indices())));
            const Floats samples = mixCorners<Total::skipsMissing>(
                gatherNeighbours(plane, byteOffsets), gatherNeighbours(plane + tile.lineStride, byteOffsets),
                across.fractions(), up.fractions(), upFirst);
            reducer.add(hn::IfThenElse(hn::RebindMask(Tag(), counts), samples, noSample));
            across.advance();
            up.advance();
        }
        reducer.mergeEachLane(totals + ray);
    }
}

void reduceTile(const PatchTile& tile, const PatchLanes& lanes, bool upFirst, const RayTotals& totals) {
    totals.visit([&](auto* first) { trace(tile, lanes, upFirst, first); });
}

} // namespace
} // namespace raysum::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace raysum {

HWY_EXPORT(reduceTile);

void PatchLanes::assign(std::span<const FixedPointRay> all, Axis stepAxis) {
    rays = all;
    firstSteps.clear();
    endSteps.clear();
    for (const FixedPointRay& ray : all) {
        firstSteps.push_back(ray.firstStep);
        endSteps.push_back(ray.stepsAlong(stepAxis) ? ray.endStep : 0);
    }
}

void reducePatchTile(const PatchTile& tile, const PatchLanes& lanes, bool upFirst, const RayTotals& totals) {
    HWY_DYNAMIC_DISPATCH(reduceTile)(tile, lanes, upFirst, totals);
}

} // namespace raysum
#endif
