#include "core/statistics/RawValueSelection.h"

#include "core/Error.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

namespace raysum {
namespace {

constexpr double largest = std::numeric_limits<double>::max();

// Numbers all doubles in their order.
std::int64_t rankOf(double value) {
    const auto magnitude = std::bit_cast<std::int64_t>(std::abs(value));
    return value < 0 ? -magnitude : magnitude;
}

double valueOfRank(std::int64_t rank) {
    const auto magnitude = std::bit_cast<double>(std::abs(rank));
    return rank < 0 ? -magnitude : magnitude;
}

double justBelow(double value) {
    return std::nextafter(value, -HUGE_VAL);
}

/// Where the real value passes from below `level` to `level` or more, or back with a negative slope: the least stored
/// value on the far side, or infinity. Found by bisection, since dividing by the slope may miss it by a rounding.
double crossing(const Rescale& rescale, double level) {
    std::int64_t before = rankOf(-HUGE_VAL);
    std::int64_t after = rankOf(HUGE_VAL);
    const auto probe = [&](std::int64_t rank) {
        if (before < rank && rank < after) {
            const bool isPast = (realValue(rescale, valueOfRank(rank)) >= level) != (rescale.slope < 0);
            (isPast ? after : before) = rank;
        }
    };
    if (const double estimate = (level - rescale.intercept) / rescale.slope; std::isfinite(estimate)) {
        probe(rankOf(estimate) - 2);
        probe(rankOf(estimate) + 2);
    }
    while (before + 1 < after) {
        probe(std::midpoint(before, after));
    }
    return valueOfRank(after);
}

} // namespace

double realValue(const Rescale& rescale, double stored) {
    const volatile double product = rescale.slope * stored;
    return product + rescale.intercept;
}

Interval storedBetween(const Rescale& rescale, std::optional<double> above, std::optional<double> below) {
    const double first = crossing(rescale, above ? std::nextafter(*above, HUGE_VAL) : -largest);
    const double last = crossing(rescale, below.value_or(HUGE_VAL));
    return rescale.slope < 0 ? Interval{last, justBelow(first)} : Interval{first, justBelow(last)};
}

RawValueSelection::RawValueSelection(const Selection& selection, const VolumeInfo& volume)
    : values(storedBetween(volume.rescale, selection.above, selection.below)),
      padding(volume.padding.value_or(Interval{1, 0})), box(wholeBox(volume.size())),
      hasSlab(selection.slab.has_value()) {
    const Size3 size = volume.size();
    if (selection.mask && selection.mask->size() != size) {
        throw Error("the mask has another size than the volume");
    }
    if (selection.box) {
        for (const Axis axis : allAxes) {
            const IndexRange& wanted = (*selection.box)[axis];
            box[axis] = {std::max<std::int64_t>(wanted.begin, 0), std::min(wanted.end, size[axis])};
        }
    }
    if (selection.slab) {
        Vec3 perIndex;
        double origin = 0;
        for (const Axis axis : allAxes) {
            perIndex[axis] = selection.slab->normal[axis] * volume.spacingMm()[axis];
            origin -= static_cast<double>(size[axis] - 1) / 2 * perIndex[axis];
        }
        const double tieMm = boundaryTolerance * std::sqrt(dot(perIndex, perIndex));
        constexpr double never = 1e100; // A row that runs along the planes does not cross them.
        slab = {.origin = origin,
                .perColumn = perIndex.y,
                .stepsPerUnit = std::abs(perIndex.x) > 1 / never ? 1 / perIndex.x : never,
                .bounds = {selection.slab->mm.low - tieMm, selection.slab->mm.high + tieMm}};
        slabPerSlice = perIndex.z;
    }
}

RawValueBins::RawValueBins(const Rescale& rescale, const Interval& range, int binCount)
    : m_range(range.low == range.high ? Interval{range.low - 0.5, range.high + 0.5} : range),
      m_reversed(rescale.slope < 0) {
    if (binCount < 1 || !std::isfinite(range.low) || !std::isfinite(range.high) || range.low > range.high) {
        throw Error("a histogram needs at least one bin, and a finite range from low to high");
    }
    m_starts = Histogram{m_range, std::vector<std::int64_t>(binCount)}.edges();
    m_starts.back() = std::nextafter(m_range.high, HUGE_VAL);
    for (double& start : m_starts) {
        start = crossing(rescale, start);
    }
    if (m_reversed) {
        std::ranges::reverse(m_starts);
    }
}

Interval RawValueBins::covered(const Interval& values) const {
    return {std::max(values.low, m_starts.front()), std::min(values.high, justBelow(m_starts.back()))};
}

Histogram RawValueBins::histogramOf(std::vector<std::int64_t> counts) const {
    if (m_reversed) {
        std::ranges::reverse(counts);
    }
    return {m_range, std::move(counts)};
}

} // namespace raysum
