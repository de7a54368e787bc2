#include "core/cpu/simd/AxisRays.h"

#include "core/cpu/simd/Targets.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/simd/AxisRays.cpp"
#include <hwy/foreach_target.h>

#include "core/cpu/simd/Reducers-inl.h"

HWY_BEFORE_NAMESPACE();
namespace raysum::HWY_NAMESPACE {
namespace {

// The most voxels that a reducer gathers before it merges them.
constexpr std::int64_t longestStretch = 2048;

// Rows read side by side. More would evict each other where their distance is a power of two.
constexpr std::int64_t rowsAtOnce = 4;

template <Reducer R, typename Map, typename Voxel>
HWY_INLINE R gather(const Map& map, const Voxel* voxels, std::int64_t count, std::int64_t stride) {
    R reducer;
    for (std::int64_t index = 0; index < count; ++index) {
        reducer.add(loadMapped(typename R::Tag(), map, voxels + index * stride));
    }
    return reducer;
}

// Each ray is a row of memory.
template <Reducer Many, Reducer One, typename Map, typename Voxel>
void reduceAlongRows(const Map map, const Voxel* voxels, const AxisRays rays, typename Many::Total* totals) {
    constexpr std::int64_t lanes = laneCount<typename Many::Tag>;
    const std::int64_t whole = rays.stepCount / lanes * lanes;
    for (std::int64_t ray = 0; ray < rays.rayCount; ++ray) {
        const Voxel* row = voxels + ray * rays.rayStride;
        for (std::int64_t step = 0; step < whole; step += longestStretch) {
            const std::int64_t vectorCount = std::min(longestStretch, whole - step) / lanes;
            gather<Many>(map, row + step, vectorCount, lanes).mergeAllLanes(totals[ray]);
        }
        gather<One>(map, row + whole, rays.stepCount - whole, 1).mergeAllLanes(totals[ray]);
    }
}

// Each ray takes one voxel of every row. Rows that are read together lie far apart, so that each is part of
// a long stream that the processor can fetch ahead.
template <Reducer Many, Reducer One, typename Map, typename Voxel>
void reduceAcrossRows(const Map map, const Voxel* voxels, const AxisRays rays, typename Many::Total* totals) {
    constexpr std::int64_t lanes = laneCount<typename Many::Tag>;
    // Odd, since streams that lie a large power of two apart compete for the same banks of memory.
    const std::int64_t stepsApart = ceilDivide(rays.stepCount, rowsAtOnce) / 2 * 2 + 1;
    const std::int64_t stride = stepsApart * rays.stepStride;
    for (std::int64_t step = 0; step < stepsApart; ++step) {
        const Voxel* rows = voxels + step * rays.stepStride;
        const std::int64_t rowCount = ceilDivide(rays.stepCount - step, stepsApart);
        std::int64_t ray = 0;
        for (; ray + lanes <= rays.rayCount; ray += lanes) {
            gather<Many>(map, rows + ray, rowCount, stride).mergeEachLane(totals + ray);
        }
        for (; ray < rays.rayCount; ++ray) {
            gather<One>(map, rows + ray, rowCount, stride).mergeEachLane(totals + ray);
        }
    }
}

template <template <class> class Reducing, typename Number, typename Voxel>
void reduce(const ValueMap<Number>& map, const Voxel* voxels, const AxisRays& rays, Array& result, std::int64_t first) {
    using Many = Reducing<hn::ScalableTag<Number>>;
    using One = Reducing<OneLane<Number>>;
    using Total = Many::Total;
    Total* totals = result.as<Total>().data() + first;
    std::fill_n(totals, rays.rayCount, Total{});
    if (rays.stepStride == 1) {
        reduceAlongRows<Many, One>(map, voxels, rays, totals);
    } else {
        reduceAcrossRows<Many, One>(map, voxels, rays, totals);
    }
}

bool stretchOf16BitsFitsInt32(const ValueMap<std::int64_t>& map) {
    const std::int64_t largestTerm = std::abs(map.slope) * 0xffff + std::abs(map.offset);
    return largestTerm <= std::numeric_limits<std::int32_t>::max() / longestStretch;
}

template <typename Voxel>
void sumVoxels(const Volume& volume, std::optional<double> background, const AxisRays& rays, Array& sums,
               std::int64_t firstSum) {
    const Voxel* voxels = volume.voxels.as<Voxel>().data() + rays.firstVoxel;
    if (sums.type() == ValueType::Float64) {
        reduce<Summing>(ValueMap<double>(volume.rescale, background), voxels, rays, sums, firstSum);
    } else if constexpr (std::is_integral_v<Voxel>) {
        const ValueMap<std::int64_t> exact(volume.rescale, background);
        if constexpr (sizeof(Voxel) <= 2) {
            if (stretchOf16BitsFitsInt32(exact)) {
                reduce<Summing>(ValueMap<std::int32_t>(exact), voxels, rays, sums, firstSum);
                return;
            }
        }
        reduce<Summing>(exact, voxels, rays, sums, firstSum);
    }
}

void sumAnyVoxels(const Volume& volume, std::optional<double> background, const AxisRays& rays, Array& sums,
                  std::int64_t firstSum) {
    visitVoxelType(volume.voxels.type(),
                   [&]<typename Voxel>(Voxel) { sumVoxels<Voxel>(volume, background, rays, sums, firstSum); });
}

} // namespace
} // namespace raysum::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace raysum {

HWY_EXPORT(sumAnyVoxels);

void sumAxisRays(const Volume& volume, std::optional<double> background, const AxisRays& rays, Array& sums,
                 std::int64_t firstSum) {
    HWY_DYNAMIC_DISPATCH(sumAnyVoxels)(volume, background, rays, sums, firstSum);
}

} // namespace raysum
#endif
