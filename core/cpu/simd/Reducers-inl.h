// How the values along a ray become one. Compiled once for each instruction set, hence Highway's kind of include guard.
#if defined(RAYSUM_SIMD_REDUCERS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef RAYSUM_SIMD_REDUCERS_INL_H
#undef RAYSUM_SIMD_REDUCERS_INL_H
#else
#define RAYSUM_SIMD_REDUCERS_INL_H
#endif

#include "core/cpu/simd/Values-inl.h"
#include "core/projection/Reducers.h"

HWY_BEFORE_NAMESPACE();
namespace raysum::HWY_NAMESPACE {

/// A traversal accumulates a short run of values in the lanes of a vector, where arithmetic is narrow and fast,
/// and then merges that into totals, which are plain reducers and wide enough for a ray of any length.
template <class R>
concept LaneReducer =
    Reducer<typename R::Total> && requires(R reducer, hn::Vec<typename R::Tag> values, R::Total total) {
        reducer.add(values);
        reducer.mergeEachLane(&total);
        reducer.mergeAllLanes(total);
    };

template <class D>
class SimdSum {
public:
    using Tag = D;
    using Number = std::conditional_t<std::is_integral_v<hn::TFromD<D>>, hn::TFromD<D>, double>;
    using Total = Sum<Number>;

    HWY_INLINE SimdSum() : m_sums(hn::Zero(D())) {}

    HWY_INLINE void add(hn::Vec<D> values) { m_sums = hn::Add(m_sums, values); }

    /// Where each lane is a ray of its own.
    HWY_INLINE void mergeEachLane(Total* totals) const {
        static_assert(sizeof(Total) == sizeof(Number));
        Number* sums = &totals->total;
        if constexpr (sizeof(Number) == sizeof(hn::TFromD<D>) || laneCount<D> == 1) {
            addTo(hn::Rebind<Number, D>(), m_sums, sums);
        } else {
            const hn::Repartition<Number, D> wide;
            addTo(wide, hn::PromoteLowerTo(wide, m_sums), sums);
            addTo(wide, hn::PromoteUpperTo(wide, m_sums), sums + hn::Lanes(wide));
        }
    }

    /// Where all lanes lie on one ray.
    HWY_INLINE void mergeAllLanes(Total& total) const { total.add(hn::ReduceSum(D(), m_sums)); }

private:
    template <class Wide, class V>
    HWY_INLINE static void addTo(Wide wide, V sums, Number* totals) {
        hn::StoreU(hn::Add(hn::LoadU(wide, totals), widened(wide, sums)), wide, totals);
    }

    hn::Vec<D> m_sums;
};

template <class D>
HWY_INLINE std::array<hn::TFromD<D>, laneCount<D>> lanesOf(D d, hn::Vec<D> values) {
    std::array<hn::TFromD<D>, laneCount<D>> lanes; // NOLINT(*-member-init): written before it is read
    hn::StoreU(values, d, lanes.data());
    return lanes;
}

/// Merges for a reducer whose parts() are what its lanes have accumulated, as plain reducers.
template <class Derived, Reducer Plain>
class MergingParts {
public:
    using Total = Plain;

    HWY_INLINE void mergeEachLane(Total* totals) const {
        for (const auto& part : static_cast<const Derived*>(this)->parts()) {
            (totals++)->merge(part);
        }
    }

    HWY_INLINE void mergeAllLanes(Total& total) const {
        for (const auto& part : static_cast<const Derived*>(this)->parts()) {
            total.merge(part);
        }
    }

private:
    friend Derived;
    MergingParts() = default;
};

template <class D>
class SimdMean : public MergingParts<SimdMean<D>, Mean<double>> {
public:
    using Tag = D;

    HWY_INLINE SimdMean() : m_sums(hn::Zero(D())), m_counts(hn::Zero(D())) {}

    HWY_INLINE void add(hn::Vec<D> values) {
        const auto missing = hn::IsNaN(values);
        m_sums = hn::Add(m_sums, hn::IfThenZeroElse(missing, values));
        m_counts = hn::Add(m_counts, hn::IfThenZeroElse(missing, hn::Set(D(), 1)));
    }

    [[nodiscard]] HWY_INLINE auto parts() const {
        const auto sums = lanesOf(D(), m_sums);
        const auto counts = lanesOf(D(), m_counts);
        std::array<Mean<hn::TFromD<D>>, laneCount<D>> means;
        for (std::size_t lane = 0; lane < means.size(); ++lane) {
            means[lane] = {sums[lane], counts[lane]};
        }
        return means;
    }

private:
    hn::Vec<D> m_sums;
    hn::Vec<D> m_counts;
};

template <class D>
class SimdMax {
public:
    using Tag = D;
    using Total = Max<double>;

    HWY_INLINE SimdMax() : m_largest(hn::Neg(hn::Inf(D()))) {}

    /// Max() itself treats NaN differently on each instruction set.
    HWY_INLINE void add(hn::Vec<D> values) { m_largest = hn::IfThenElse(hn::Gt(values, m_largest), values, m_largest); }

    HWY_INLINE void mergeEachLane(Total* totals) const {
        static_assert(sizeof(Total) == sizeof(double));
        const WideTag<D> wide;
        const auto lanes = lanesOf(D(), m_largest);
        for (std::int64_t lane = 0; lane < laneCount<D>; lane += laneCount<WideTag<D>>) {
            double* largest = &totals[lane].largest;
            hn::StoreU(hn::Max(hn::LoadU(wide, largest), loadWidened(wide, &lanes[lane])), wide, largest);
        }
    }

    HWY_INLINE void mergeAllLanes(Total& total) const { total.add(hn::ReduceMax(D(), m_largest)); }

private:
    hn::Vec<D> m_largest;
};

/// StdDev in each lane. Squares of floats need the range and the digits of doubles, which fill two vectors.
template <class D>
class SimdStdDev : public MergingParts<SimdStdDev<D>, StdDev> {
public:
    using Tag = D;

    HWY_INLINE SimdStdDev() {
        const auto zero = hn::Zero(Wide());
        for (Sums& sums : m_sums) {
            sums = {zero, zero, zero, zero};
        }
    }

    HWY_INLINE void add(hn::Vec<D> narrow) {
        const auto lanes = lanesOf(D(), narrow);
        for (std::size_t vector = 0; vector < m_sums.size(); ++vector) {
            Sums& sums = m_sums[vector];
            const auto values = loadWidened(Wide(), &lanes[vector * laneCount<Wide>]);
            const auto missing = hn::IsNaN(values);
            sums.first = hn::IfThenElse(hn::Eq(sums.count, hn::Zero(Wide())), values, sums.first);
            const auto distance = hn::IfThenZeroElse(missing, hn::Sub(values, sums.first));
            sums.count = hn::Add(sums.count, hn::IfThenZeroElse(missing, hn::Set(Wide(), 1)));
            sums.distances = hn::Add(sums.distances, distance);
            sums.squares = hn::MulAdd(distance, distance, sums.squares);
        }
    }

    [[nodiscard]] HWY_INLINE auto parts() const {
        static_assert(sizeof(StdDev) == 4 * sizeof(double));
        std::array<StdDev, laneCount<D>> deviations;
        for (std::size_t vector = 0; vector < m_sums.size(); ++vector) {
            const Sums& sums = m_sums[vector];
            hn::StoreInterleaved4(sums.first, sums.count, sums.distances, sums.squares, Wide(),
                                  reinterpret_cast<double*>(&deviations[vector * laneCount<Wide>]));
        }
        return deviations;
    }

private:
    using Wide = WideTag<D>;

    struct Sums {
        hn::Vec<Wide> first;
        hn::Vec<Wide> count;
        hn::Vec<Wide> distances;
        hn::Vec<Wide> squares;
    };

    std::array<Sums, laneCount<D> / laneCount<Wide>> m_sums;
};

/// Any reducer, once for each lane. A new mode starts with this, and gets a vector form when it needs the speed.
template <class D, Reducer Plain>
class ScalarLanes : public MergingParts<ScalarLanes<D, Plain>, Plain> {
public:
    using Tag = D;

    HWY_INLINE ScalarLanes() = default;

    HWY_INLINE void add(hn::Vec<D> values) {
        const auto lanes = lanesOf(D(), values);
        for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
            m_parts[lane].add(lanes[lane]);
        }
    }

    [[nodiscard]] HWY_INLINE const auto& parts() const { return m_parts; }

private:
    std::array<Plain, laneCount<D>> m_parts{};
};

// Declared only, for InLanes to pick among.
template <class D, Reducer Plain>
ScalarLanes<D, Plain> vectorForm(Plain);
template <class D, typename Number>
SimdSum<D> vectorForm(Sum<Number>);
template <class D>
SimdMean<D> vectorForm(Mean<double>);
template <class D>
SimdMax<D> vectorForm(Max<double>);
template <class D>
SimdStdDev<D> vectorForm(StdDev);

/// The reducer for lanes of `D` whose totals are `Plain`.
template <Reducer Plain, class D>
using InLanes = decltype(vectorForm<D>(Plain()));

/// What interpolate() gives, in each lane.
template <bool hasMissing, class D>
HWY_INLINE hn::Vec<D> mixLanes(D d, hn::Vec<D> left, hn::Vec<D> right, hn::Vec<D> rightShare) {
    const auto mixed = hn::MulAdd(rightShare, hn::Sub(right, left), left);
    const auto leftIsMissing = hn::IsNaN(left);
    const auto share = hn::IfThenElse(leftIsMissing, rightShare, hn::Sub(hn::Set(d, 1), rightShare));
    const auto alone = hn::IfThenElse(hn::Lt(share, hn::Set(d, leastShare)), hn::Set(d, missingValue<float>),
                                      hn::IfThenElse(leftIsMissing, right, left));
    return hasMissing ? hn::IfThenElse(hn::IsNaN(mixed), alone, mixed) : mixed;
}

/// The tag of a single lane, for what is left over after whole vectors.
template <typename Number>
using OneLane = hn::CappedTag<Number, 1>;

} // namespace raysum::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
