#pragma once

#include "core/HostDevice.h"
#include "core/image/Box.h"

#include <algorithm>

namespace raysum {

/// Stripes are removed by sorting (Vo, Atwood and Drakopoulos, Optics Express 26, 2018, algorithm 3): each column of a
/// sinogram is sorted, the sorted sinogram gets a median filter along its rows, and the values go back to their views.
struct RingRemoval {
    static constexpr int widestMedian = 21;
    /// Longer scans are treated in equal runs of views.
    static constexpr int mostViews = 4096;

    int medianWidth = 5; ///< Odd. It removes stripes up to half as wide.

    /// A hundredth of the detector, which keeps the details of a narrow one.
    [[nodiscard]] static constexpr RingRemoval forDetector(std::int64_t columnCount) {
        return {static_cast<int>(std::clamp<std::int64_t>(columnCount / 200 * 2 + 1, 5, widestMedian))};
    }

    [[nodiscard]] static constexpr std::int64_t viewsPerRun(std::int64_t viewCount) {
        return ceilDivide(viewCount, ceilDivide(viewCount, mostViews));
    }

    /// The column that stands in for one beyond the detector: the row is mirrored about its end.
    [[nodiscard]] RAYSUM_HOST_DEVICE static constexpr std::int64_t mirrored(std::int64_t column, std::int64_t count) {
        const std::int64_t inside = column < 0 ? -column : (column < count ? column : 2 * (count - 1) - column);
        return inside < 0 ? 0 : (inside < count ? inside : count - 1);
    }
};

} // namespace raysum
