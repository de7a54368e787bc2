// A median is found a bit at a time, by counting the values below a candidate. That reads a ray many times, but from
// the cache, in whole vectors and without the mispredicted branches of a partition.

#include "core/cpu/simd/AxisMedian.h"

#include "core/cpu/simd/Targets.h"
#include "core/projection/Reducers.h"

#include <algorithm>
#include <bit>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/simd/AxisMedian.cpp"
#include <hwy/foreach_target.h>

#include "core/cpu/simd/Values-inl.h"

#include <hwy/aligned_allocator.h>
#include <hwy/cache_control.h>

HWY_BEFORE_NAMESPACE();
namespace raysum::HWY_NAMESPACE {
namespace {

/// A signed integer that sorts as its voxel does.
template <typename Voxel>
using KeyOf = hwy::SignedFromSize<sizeof(Voxel)>;

/// Lies below no candidate, so it stands for missing values and fills the last vector.
template <typename Key>
constexpr Key lastKey = std::numeric_limits<Key>::max();

/// Turns a voxel's bits into its key, and back.
template <typename Voxel>
HWY_INLINE KeyOf<Voxel> reordered(KeyOf<Voxel> bits) {
    using Key = KeyOf<Voxel>;
    if constexpr (std::is_floating_point_v<Voxel>) {
        return bits ^ (bits < 0 ? lastKey<Key> : 0);
    } else {
        return std::is_signed_v<Voxel> ? bits : static_cast<Key>(bits ^ std::numeric_limits<Key>::min());
    }
}

template <typename Voxel>
HWY_INLINE KeyOf<Voxel> keyOf(Voxel stored) {
    const auto key = reordered<Voxel>(std::bit_cast<KeyOf<Voxel>>(stored));
    return ValueTransform<double>::isFiniteVoxel(stored) ? key : lastKey<KeyOf<Voxel>>;
}

template <typename Key>
HWY_INLINE std::int64_t countBelow(std::span<const Key> keys, Key bound) {
    const hn::ScalableTag<Key> d;
    std::size_t count = 0;
    for (std::size_t at = 0; at < keys.size(); at += hn::Lanes(d)) {
        count += hn::CountTrue(d, hn::Lt(hn::Load(d, &keys[at]), hn::Set(d, bound)));
    }
    return static_cast<std::int64_t>(count);
}

template <typename Key>
HWY_INLINE Key largestBelow(std::span<const Key> keys, Key bound) {
    const hn::ScalableTag<Key> d;
    auto largest = hn::Set(d, std::numeric_limits<Key>::min());
    for (std::size_t at = 0; at < keys.size(); at += hn::Lanes(d)) {
        const auto some = hn::Load(d, &keys[at]);
        largest = hn::IfThenElse(hn::Lt(some, hn::Set(d, bound)), hn::Max(largest, some), largest);
    }
    return hn::ReduceMax(d, largest);
}

/// The middle two of the `count` lowest keys, which are the same one for an odd count.
template <typename Key>
HWY_NOINLINE std::pair<Key, Key> middleKeys(std::span<const Key> keys, std::int64_t count) {
    using Bits = std::make_unsigned_t<Key>;
    const std::int64_t rank = count / 2;
    Key upper = std::numeric_limits<Key>::min();
    for (int bit = std::numeric_limits<Bits>::digits - 1; bit >= 0; --bit) {
        const Bits fits = countBelow(keys, static_cast<Key>(upper ^ (Bits{1} << bit))) <= rank ? 1 : 0;
        upper = static_cast<Key>(upper ^ (fits << bit));
    }
    const bool differ = count % 2 == 0 && countBelow(keys, upper) == rank;
    return {differ ? largestBelow(keys, upper) : upper, upper};
}

template <typename Voxel>
double medianOf(std::span<const KeyOf<Voxel>> keys, std::int64_t stepCount) {
    const std::int64_t count = std::is_integral_v<Voxel> ? stepCount : countBelow(keys, lastKey<KeyOf<Voxel>>);
    if (count == 0) {
        return missingValue<double>;
    }
    const auto [lower, upper] = middleKeys(keys, count);
    return std::midpoint<double>(std::bit_cast<Voxel>(reordered<Voxel>(lower)),
                                 std::bit_cast<Voxel>(reordered<Voxel>(upper)));
}

/// Gives each ray a row of `keys`.
template <typename Voxel>
void collectKeys(const Voxel* voxels, const AxisRays rays, KeyOf<Voxel>* HWY_RESTRICT keys, std::int64_t keyStride) {
    if (rays.stepStride == 1) {
        for (std::int64_t ray = 0; ray < rays.rayCount; ++ray) {
            for (std::int64_t step = 0; step < rays.stepCount; ++step) {
                keys[ray * keyStride + step] = keyOf(voxels[ray * rays.rayStride + step]);
            }
        }
        return;
    }
    constexpr std::int64_t stepsAhead = 8;
    for (std::int64_t step = 0; step < rays.stepCount; ++step) {
        hwy::Prefetch(voxels + std::min(step + stepsAhead, rays.stepCount - 1) * rays.stepStride);
        for (std::int64_t ray = 0; ray < rays.rayCount; ++ray) {
            keys[ray * keyStride + step] = keyOf(voxels[step * rays.stepStride + ray]);
        }
    }
}

template <typename Voxel>
void selectMedians(const Volume& volume, const AxisRays& rays, std::span<double> medians) {
    using Key = KeyOf<Voxel>;
    constexpr std::int64_t perCacheLine = 64 / sizeof(Key);
    const std::int64_t length = ceilDivide(rays.stepCount, perCacheLine) * perCacheLine;
    // Rows an odd number of cache lines apart do not evict each other.
    const std::int64_t keyStride = length / (2 * perCacheLine) * (2 * perCacheLine) + perCacheLine;
    hwy::AlignedVector<Key> keys(std::min(perCacheLine, rays.rayCount) * keyStride, lastKey<Key>);

    const Voxel* voxels = volume.voxels.as<Voxel>().data() + rays.firstVoxel;
    AxisRays group = rays;
    for (std::int64_t first = 0; first < rays.rayCount; first += perCacheLine) {
        group.rayCount = std::min(perCacheLine, rays.rayCount - first);
        collectKeys(voxels + first * rays.rayStride, group, keys.data(), keyStride);
        for (std::int64_t ray = 0; ray < group.rayCount; ++ray) {
            const double median = medianOf<Voxel>(std::span(keys).subspan(ray * keyStride, length), rays.stepCount);
            medians[first + ray] = volume.rescale.slope * median + volume.rescale.intercept;
        }
    }
}

void selectAnyMedians(const Volume& volume, const AxisRays& rays, std::span<double> medians) {
    visitVoxelType(volume.voxels.type(), [&]<typename Voxel>(Voxel) { selectMedians<Voxel>(volume, rays, medians); });
}

} // namespace
} // namespace raysum::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace raysum {

HWY_EXPORT(selectAnyMedians);

void selectAxisMedians(const Volume& volume, const AxisRays& rays, std::span<double> medians) {
    HWY_DYNAMIC_DISPATCH(selectAnyMedians)(volume, rays, medians);
}

} // namespace raysum
#endif
