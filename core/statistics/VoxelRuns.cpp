#include "core/statistics/VoxelRuns.h"

#include "core/cpu/simd/Targets.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/statistics/VoxelRuns.cpp"
#include <hwy/foreach_target.h>

#include "core/cpu/simd/Values-inl.h"

HWY_BEFORE_NAMESPACE();
namespace raysum::HWY_NAMESPACE {
namespace {

using Doubles = hn::ScalableTag<double>;
constexpr auto lanes = static_cast<std::size_t>(laneCount<Doubles>);
constexpr double leftOut = std::numeric_limits<double>::quiet_NaN();

template <typename Voxel>
void loadVoxels(const Voxel* voxels, const Interval kept, std::span<double> run) {
    const Doubles d;
    std::size_t x = 0;
    for (; x + lanes <= run.size(); x += lanes) {
        const auto values = loadWidened(d, voxels + x);
        const auto isKept = hn::And(hn::Ge(values, hn::Set(d, kept.low)), hn::Le(values, hn::Set(d, kept.high)));
        hn::StoreU(hn::IfThenElse(isKept, values, hn::Set(d, leftOut)), d, &run[x]);
    }
    for (; x < run.size(); ++x) {
        const auto value = static_cast<double>(voxels[x]);
        run[x] = value >= kept.low && value <= kept.high ? value : leftOut;
    }
}

void loadAnyRun(const Array& voxels, std::int64_t first, const Interval& kept, std::span<double> run) {
    visitVoxelType(voxels.type(), [&]<typename Voxel>(Voxel) {
        loadVoxels(reinterpret_cast<const Voxel*>(voxels.bytes()) + first, kept, run);
    });
}

Moments reduceRun(std::span<const double> run) {
    const Doubles d;
    const auto load = [&](std::size_t x) HWY_ATTR {
        return x + lanes <= run.size() ? hn::LoadU(d, &run[x])
                                       : hn::LoadNOr(hn::Set(d, leftOut), d, &run[x], run.size() - x);
    };
    std::size_t x = 0;
    while (x < run.size() && hn::AllTrue(d, hn::IsNaN(load(x)))) {
        x += lanes;
    }
    if (x >= run.size()) {
        return {};
    }
    const double pivot = run[x + hn::FindKnownFirstTrue(d, hn::Not(hn::IsNaN(load(x))))];
    const auto pivots = hn::Set(d, pivot);
    auto low = pivots;
    auto high = pivots;
    auto counts = hn::Zero(d);
    auto offsets = counts;
    auto squares = counts;
    auto indexSums = counts;
    for (auto indices = hn::Iota(d, x); x < run.size(); x += lanes) {
        const auto loaded = load(x);
        const auto isMissing = hn::IsNaN(loaded);
        const auto values = hn::IfThenElse(isMissing, pivots, loaded);
        const auto offset = hn::Sub(values, pivots);
        low = hn::Min(low, values);
        high = hn::Max(high, values);
        offsets = hn::Add(offsets, offset);
        squares = hn::MulAdd(offset, offset, squares);
        counts = hn::Add(counts, hn::IfThenZeroElse(isMissing, hn::Set(d, 1)));
        indexSums = hn::Add(indexSums, hn::IfThenZeroElse(isMissing, indices));
        indices = hn::Add(indices, hn::Set(d, lanes));
    }
    Moments moments = Moments::about(pivot, static_cast<std::int64_t>(hn::ReduceSum(d, counts)),
                                     hn::ReduceSum(d, offsets), hn::ReduceSum(d, squares));
    moments.range = {hn::ReduceMin(d, low), hn::ReduceMax(d, high)};
    moments.indexSums.x = static_cast<std::int64_t>(hn::ReduceSum(d, indexSums));
    return moments;
}

} // namespace
} // namespace raysum::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace raysum {

HWY_EXPORT(loadAnyRun);
HWY_EXPORT(reduceRun);

void loadRun(const Array& voxels, std::int64_t first, const Interval& kept, std::span<double> run) {
    HWY_DYNAMIC_DISPATCH(loadAnyRun)(voxels, first, kept, run);
}

Moments momentsOfRun(std::span<const double> run) {
    return HWY_DYNAMIC_DISPATCH(reduceRun)(run);
}

} // namespace raysum
#endif
