#pragma once

#include "core/reconstruction/Fbp.h"

namespace raysum {

/// A sinogram of noise from 1800 angles, for the plane across z of that size.
struct NoiseSinogram {
    explicit NoiseSinogram(const Size3& size);

    /// Compares some thousands of pixels with plain sums in double precision, which share no code with either back
    /// end. Gives the largest difference as a fraction of the peak, and infinity for a NaN.
    [[nodiscard]] double errorOf(const Array& slice) const;

    FbpParameters geometry;
    Array rows;
};

} // namespace raysum
