#pragma once

#include "core/compute/Progress.h"
#include "core/image/Array.h"

namespace raysum {

/// The magnitude of a discrete Fourier transform, with zero in the middle.
struct Spectrum {
    /// Relative to the greatest one, and never below `leastDecibels`. Both sides are odd, so where a period is even,
    /// half a cycle a sample lies at both ends.
    Array decibels;
    /// A step from one column, or row, to the next is one cycle in so many samples.
    std::int64_t columnPeriod = 1;
    std::int64_t rowPeriod = 1;

    static constexpr float leastDecibels = -120;
};

/// Of [row, column] values above `background`. Those that are not finite count as background, and so does what is added
/// to a side whose length has a large prime factor.
Spectrum spectrumOf(const Array& values, double background, const Progress& progress);

} // namespace raysum
