#pragma once

#include "core/image/Array.h"
#include "core/reconstruction/ScanGeometry.h"

namespace raysum {

/// A sinogram of noise from 1800 angles, for the plane across z of that size.
struct NoiseSinogram {
    explicit NoiseSinogram(const Size3& size);

    /// Compares some thousands of pixels with plain sums in double precision, which share no code with either back
    /// end. Gives the largest difference as a fraction of the peak, and infinity for a NaN.
    [[nodiscard]] double errorOf(const Array& slice) const;

    ScanGeometry geometry;
    Array rows;
};

} // namespace raysum
