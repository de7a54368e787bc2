// How the values along a ray become one. Compiled once for each instruction set, hence Highway's kind of include guard.
#if defined(RAYSUM_SIMD_REDUCERS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef RAYSUM_SIMD_REDUCERS_INL_H
#undef RAYSUM_SIMD_REDUCERS_INL_H
#else
#define RAYSUM_SIMD_REDUCERS_INL_H
#endif

#include "core/cpu/simd/Values-inl.h"

HWY_BEFORE_NAMESPACE();
namespace raysum::HWY_NAMESPACE {

/// A traversal gathers a short stretch of values in the lanes of a vector, where arithmetic is narrow and fast,
/// and then merges that into totals which are wide enough for a ray of any length.
template <class R>
concept Reducer = requires(R reducer, hn::Vec<typename R::Tag> values, R::Total total) {
    reducer.add(values);
    reducer.mergeEachLane(&total);
    reducer.mergeAllLanes(total);
};

template <class D>
class Summing {
public:
    using Tag = D;
    using Total = std::conditional_t<std::is_integral_v<hn::TFromD<D>>, std::int64_t, double>;

    HWY_INLINE Summing() : m_sums(hn::Zero(D())) {}

    HWY_INLINE void add(hn::Vec<D> values) { m_sums = hn::Add(m_sums, values); }

    /// Where each lane is a ray of its own.
    HWY_INLINE void mergeEachLane(Total* totals) const {
        if constexpr (sizeof(Total) == sizeof(hn::TFromD<D>) || laneCount<D> == 1) {
            addTo(hn::Rebind<Total, D>(), m_sums, totals);
        } else {
            const hn::Repartition<Total, D> wide;
            addTo(wide, hn::PromoteLowerTo(wide, m_sums), totals);
            addTo(wide, hn::PromoteUpperTo(wide, m_sums), totals + hn::Lanes(wide));
        }
    }

    /// Where all lanes lie on one ray.
    HWY_INLINE void mergeAllLanes(Total& total) const { total += hn::ReduceSum(D(), m_sums); }

private:
    template <class Wide, class V>
    HWY_INLINE static void addTo(Wide wide, V sums, Total* totals) {
        hn::StoreU(hn::Add(hn::LoadU(wide, totals), widened(wide, sums)), wide, totals);
    }

    hn::Vec<D> m_sums;
};

/// The tag of a single lane, for what is left over after whole vectors.
template <typename Number>
using OneLane = hn::CappedTag<Number, 1>;

} // namespace raysum::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
