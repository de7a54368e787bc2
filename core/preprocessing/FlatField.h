#pragma once

#include "core/HostDevice.h"
#include "core/image/Volume.h"

#include <cmath>

namespace raysum {

/// How stored values become line integrals: -ln((value - dark) / (flat - dark) / air), or else as they are.
struct FlatFieldCorrection {
    Rescale rescale;
    bool takesLogarithm = false;
    std::optional<Array> flat; ///< Float32 [row, column] of the whole detector, as is `dark`.
    std::optional<Array> dark;
    std::vector<float> air; ///< For each view, or empty.
    bool fillsGaps = true;  ///< A value that is not finite comes from its neighbours. Otherwise it counts as 0.
};

/// Sets the columns `gap` of a line of `count`, which have no finite value, linearly between their neighbours.
/// `valueAt` gives those.
template <typename ValueAt>
RAYSUM_HOST_DEVICE void fillGap(float* line, IndexRange gap, std::int64_t count, const ValueAt& valueAt) {
    const float before = valueAt(gap.begin > 0 ? gap.begin - 1 : gap.end);
    const float after = gap.end < count ? valueAt(gap.end) : before;
    for (std::int64_t column = gap.begin; column < gap.end; ++column) {
        const float share = static_cast<float>(column - gap.begin + 1) / static_cast<float>(gap.count() + 1);
        line[column] = (1 - share) * before + share * after;
    }
}

/// For a pixel of a line that has no finite value at all, from the rows on either side.
RAYSUM_HOST_DEVICE inline float betweenRows(float above, float below) {
    if (std::isfinite(above) && std::isfinite(below)) {
        return above / 2 + below / 2;
    }
    return std::isfinite(above) ? above : (std::isfinite(below) ? below : 0);
}

} // namespace raysum
