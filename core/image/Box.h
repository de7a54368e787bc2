#pragma once

#include "core/image/Axis.h"

namespace raysum {

using Size3 = PerAxis<std::int64_t>;

/// Indices from `begin` up to, but without, `end`.
struct IndexRange {
    std::int64_t begin = 0;
    std::int64_t end = 0;

    [[nodiscard]] constexpr std::int64_t count() const { return end - begin; }
    /// Whether it holds some of the first `size` indices, and no others.
    [[nodiscard]] constexpr bool liesWithin(std::int64_t size) const {
        return begin >= 0 && begin < end && end <= size;
    }
    bool operator==(const IndexRange&) const = default;
};

using Box = PerAxis<IndexRange>;

constexpr Box wholeBox(const Size3& size) {
    return {{0, size.x}, {0, size.y}, {0, size.z}};
}

constexpr Size3 sizeOf(const Box& box) {
    return {box.x.count(), box.y.count(), box.z.count()};
}

struct Interval {
    double low = 0;
    double high = 0;

    [[nodiscard]] constexpr double width() const { return high - low; }
    [[nodiscard]] constexpr double middle() const { return (low + high) / 2; }
    bool operator==(const Interval&) const = default;
};

constexpr std::int64_t ceilDivide(std::int64_t count, std::int64_t group) {
    return (count + group - 1) / group;
}

} // namespace raysum
