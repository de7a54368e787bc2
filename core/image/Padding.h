#pragma once

#include "core/image/Volume.h"

#include <algorithm>

namespace raysum {

constexpr bool isPadding(const std::optional<Interval>& padding, double stored) {
    return padding && stored >= padding->low && stored <= padding->high;
}

/// The padding of a copy that holds real values in a float type.
inline std::optional<Interval> realPadding(const std::optional<Interval>& padding, const Rescale& rescale,
                                           ScalarType type = ScalarType::Float32) {
    if (!padding) {
        return std::nullopt;
    }
    const auto real = [&](double stored) -> double {
        const double value = rescale.slope * stored + rescale.intercept;
        return type == ScalarType::Float32 ? static_cast<float>(value) : value;
    };
    const auto [low, high] = std::minmax({real(padding->low), real(padding->high)});
    return Interval{low, high};
}

} // namespace raysum
