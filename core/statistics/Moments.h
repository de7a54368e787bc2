#pragma once

#include "core/HostDevice.h"
#include "core/statistics/Statistics.h"

#include <cmath>

namespace raysum {

/// The moments of some stored values. They are taken about one of those values, which keeps the digits of a small
/// variance about a large mean. Sums of whole numbers are exact up to 2^53.
struct Moments {
    std::int64_t count = 0;
    double pivot = 0;
    double offsetSum = 0; ///< Of value - pivot.
    double sum = 0;
    double squares = 0; ///< The sum of (value - mean)².
    Interval range{HUGE_VAL, -HUGE_VAL};
    Size3 indexSums;

    /// From the sums of value - pivot and of its square.
    RAYSUM_HOST_DEVICE static Moments about(double pivot, std::int64_t count, double offsetSum, double squareSum) {
        const auto number = static_cast<double>(count);
        // A GPU divides a zero very slowly.
        const double excess = offsetSum == 0 ? 0 : offsetSum * offsetSum / number;
        return {count, pivot, offsetSum, number * pivot + offsetSum, squareSum - excess};
    }

    /// Chan's parallel algorithm for the variance.
    RAYSUM_HOST_DEVICE void merge(const Moments& other) {
        if (count == 0) {
            *this = other;
        } else if (other.count > 0) {
            const auto own = static_cast<double>(count);
            const auto added = static_cast<double>(other.count);
            const double shift = other.pivot - pivot;
            // The gap between the means, times both counts.
            const double gap = shift * own * added + (other.offsetSum * own - offsetSum * added);
            squares += other.squares + gap * (gap * (1 / (own * added * (own + added))));
            offsetSum += other.offsetSum + added * shift;
            sum += other.sum;
            count += other.count;
            range = {std::fmin(range.low, other.range.low), std::fmax(range.high, other.range.high)};
            indexSums = {indexSums.x + other.indexSums.x, indexSums.y + other.indexSums.y,
                         indexSums.z + other.indexSums.z};
        }
    }
};

/// In the real values of `volume`.
Statistics statisticsOf(const Moments& moments, const VolumeInfo& volume);

} // namespace raysum
