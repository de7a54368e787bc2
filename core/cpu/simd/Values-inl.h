// ValueTransform for a vector of voxels. Compiled once for each instruction set, hence Highway's kind of include guard.
#if defined(RAYSUM_SIMD_VALUES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef RAYSUM_SIMD_VALUES_INL_H
#undef RAYSUM_SIMD_VALUES_INL_H
#else
#define RAYSUM_SIMD_VALUES_INL_H
#endif

#include "core/cpu/simd/Targets.h"
#include "core/projection/ValueTransform.h"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace raysum::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class D>
inline constexpr auto laneCount = static_cast<std::int64_t>(hn::MaxLanes(D()));

/// Converts each lane to the type of `d`, which holds its value exactly.
template <class D, class V>
HWY_INLINE hn::Vec<D> widened(D d, V values) {
    using From = hn::TFromV<V>;
    using To = hn::TFromD<D>;
    if constexpr (std::is_same_v<From, To>) {
        return values;
    } else if constexpr (sizeof(From) < 4 && !std::is_same_v<To, std::int32_t>) {
        return widened(d, hn::PromoteTo(hn::Rebind<std::int32_t, D>(), values));
    } else if constexpr (sizeof(From) == sizeof(To)) {
        return hn::ConvertTo(d, values);
    } else {
        return hn::PromoteTo(d, values);
    }
}

template <class D, typename T>
HWY_INLINE hn::Vec<D> loadWidened(D d, const T* values) {
    return widened(d, hn::LoadU(hn::Rebind<T, D>(), values));
}

/// Doubles in as many of the lanes of `D` as fit a vector.
template <class D>
using WideTag = hn::CappedTag<double, laneCount<D>>;

/// What `transform` gives for each of the voxels that start at `voxels`.
template <class D, typename Voxel>
HWY_INLINE hn::Vec<D> loadTransformed(D d, const ValueTransform<hn::TFromD<D>>& transform, const Voxel* voxels) {
    const auto stored = loadWidened(d, voxels);
    auto values = stored;
    if (!transform.isIdentity()) {
        if constexpr (std::is_same_v<hn::TFromD<D>, float>) {
            values = hn::Sub(values, hn::Set(d, transform.pivot));
        }
        values = hn::MulAdd(hn::Set(d, transform.slope), values, hn::Set(d, transform.offset));
        values = hn::Max(values, hn::Set(d, transform.least));
        if (transform.extraGain != 0) {
            const auto aboveKnee = hn::Max(hn::Sub(values, hn::Set(d, transform.knee)), hn::Zero(d));
            values = hn::MulAdd(hn::Set(d, transform.extraGain), aboveKnee, values);
        }
    }
    if constexpr (std::is_floating_point_v<Voxel>) {
        values = hn::IfThenElse(hn::IsFinite(stored), values, hn::Set(d, transform.missing));
    }
    return values;
}

} // namespace raysum::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
