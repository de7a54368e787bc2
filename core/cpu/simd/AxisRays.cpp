#include "core/cpu/simd/AxisRays.h"

#include "core/cpu/simd/Targets.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/simd/AxisRays.cpp"
#include <hwy/foreach_target.h>

#include "core/cpu/simd/Reducers-inl.h"

#include <hwy/aligned_allocator.h>

HWY_BEFORE_NAMESPACE();
namespace raysum::HWY_NAMESPACE {
namespace {

// Rows read side by side. More would evict each other where their distance is a power of two.
constexpr std::int64_t rowsAtOnce = 4;

// Rows that are read together lie far apart, so that each is part of a long stream that the processor can fetch ahead.
// The distance is odd, since streams that lie a large power of two apart compete for the same banks of memory.
constexpr std::int64_t rowsApart(std::int64_t rowCount) {
    return ceilDivide(rowCount, rowsAtOnce) / 2 * 2 + 1;
}

template <LaneReducer R, typename Transform, typename Voxel>
HWY_INLINE R gather(const Transform& transform, const Voxel* voxels, std::int64_t count, std::int64_t stride) {
    R reducer;
    for (std::int64_t index = 0; index < count; ++index) {
        reducer.add(loadTransformed(typename R::Tag(), transform, voxels + index * stride));
    }
    return reducer;
}

// Each ray is a row of memory.
template <LaneReducer Many, LaneReducer One, typename Transform, typename Voxel>
void reduceAlongRows(const Transform transform, const Voxel* voxels, const AxisRays rays,
                     typename Many::Total* totals) {
    constexpr std::int64_t lanes = laneCount<typename Many::Tag>;
    const std::int64_t whole = rays.stepCount / lanes * lanes;
    const std::int64_t raysApart = rowsApart(rays.rayCount);
    for (std::int64_t first = 0; first < raysApart; ++first) {
        // Where the rays run out, the last one is read again and dropped.
        const auto row = [&](std::int64_t index) {
            return voxels + std::min(first + index * raysApart, rays.rayCount - 1) * rays.rayStride;
        };
        std::array<Many, rowsAtOnce> reducers{};
        for (std::int64_t step = 0; step < whole; step += lanes) {
            HWY_UNROLL(4)
            for (std::int64_t index = 0; index < rowsAtOnce; ++index) {
                reducers[index].add(loadTransformed(typename Many::Tag(), transform, row(index) + step));
            }
        }
        for (std::int64_t index = 0; index < rowsAtOnce; ++index) {
            if (const std::int64_t ray = first + index * raysApart; ray < rays.rayCount) {
                reducers[index].mergeAllLanes(totals[ray]);
                gather<One>(transform, row(index) + whole, rays.stepCount - whole, 1).mergeAllLanes(totals[ray]);
            }
        }
    }
}

// Each ray takes one voxel of every row.
template <LaneReducer Many, LaneReducer One, typename Transform, typename Voxel>
void reduceAcrossRows(const Transform transform, const Voxel* voxels, const AxisRays rays,
                      typename Many::Total* totals) {
    constexpr std::int64_t lanes = laneCount<typename Many::Tag>;
    const std::int64_t stepsApart = rowsApart(rays.stepCount);
    const std::int64_t stride = stepsApart * rays.stepStride;
    for (std::int64_t step = 0; step < stepsApart; ++step) {
        const Voxel* rows = voxels + step * rays.stepStride;
        const std::int64_t rowCount = ceilDivide(rays.stepCount - step, stepsApart);
        std::int64_t ray = 0;
        for (; ray + lanes <= rays.rayCount; ray += lanes) {
            gather<Many>(transform, rows + ray, rowCount, stride).mergeEachLane(totals + ray);
        }
        for (; ray < rays.rayCount; ++ray) {
            gather<One>(transform, rows + ray, rowCount, stride).mergeEachLane(totals + ray);
        }
    }
}

struct Output {
    double weight;
    Array* result;
    std::int64_t first;
};

template <Reducer Total, typename Number, typename Voxel>
HWY_NOINLINE void reduce(const ValueTransform<Number>& transform, const Voxel* voxels, const AxisRays& rays,
                         const Output& output) {
    using Many = InLanes<Total, hn::ScalableTag<Number>>;
    using One = InLanes<Total, OneLane<Number>>;
    hwy::AlignedVector<Total> totals(rays.rayCount);
    if (rays.stepStride == 1) {
        reduceAlongRows<Many, One>(transform, voxels, rays, totals.data());
    } else {
        reduceAcrossRows<Many, One>(transform, voxels, rays, totals.data());
    }
    const double weight = output.weight;
    using Stored = std::conditional_t<std::is_integral_v<Number>, std::int64_t, double>;
    auto* next = output.result->as<Stored>().data() + output.first;
    for (const Total& total : totals) {
        *next++ = total.result(weight);
    }
}

bool sumOf16BitsFitsInt32(const ValueTransform<std::int64_t>& transform, std::int64_t count) {
    const std::int64_t largestTerm = std::abs(transform.slope) * 0xffff + std::abs(transform.offset);
    return largestTerm <= std::numeric_limits<std::int32_t>::max() / count;
}

template <std::integral Voxel>
void sumExactly(const ValueTransformSpec& spec, const Voxel* voxels, const AxisRays& rays, const Output& output) {
    const ValueTransform<std::int64_t> exact(spec);
    if constexpr (sizeof(Voxel) <= 2) {
        if (sumOf16BitsFitsInt32(exact, rays.stepCount)) {
            reduce<Sum<std::int32_t>>(ValueTransform<std::int32_t>(exact), voxels, rays, output);
            return;
        }
    }
    reduce<Sum<std::int64_t>>(exact, voxels, rays, output);
}

void reduceAnyVoxels(const Volume& volume, const Reduction& reduction, const AxisRays& rays, double weight,
                     Array& result, std::int64_t first) {
    const ValueTransformSpec spec = voxelTransformSpec(volume.rescale, reduction);
    const Output output{weight, &result, first};
    visitVoxelType(volume.voxels.type(), [&]<typename Voxel>(Voxel) {
        const Voxel* voxels = volume.voxels.as<Voxel>().data() + rays.firstVoxel;
        if (result.type() == ScalarType::Float64) {
            visitReducer(reduction.mode, [&]<Reducer Total>(Total) {
                reduce<Total>(ValueTransform<double>(spec), voxels, rays, output);
            });
        } else if constexpr (std::is_integral_v<Voxel>) {
            sumExactly(spec, voxels, rays, output);
        }
    });
}

} // namespace
} // namespace raysum::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace raysum {

HWY_EXPORT(reduceAnyVoxels);

void reduceAxisRays(const Volume& volume, const Reduction& reduction, const AxisRays& rays, double weight,
                    Array& result, std::int64_t first) {
    HWY_DYNAMIC_DISPATCH(reduceAnyVoxels)(volume, reduction, rays, weight, result, first);
}

} // namespace raysum
#endif
