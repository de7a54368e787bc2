#pragma once

#include "core/reconstruction/Fbp.h"

namespace raysum {

/// Where the pixels of a slice fall on the detector at one angle.
struct PixelToDetector {
    double origin = 0;
    double perU = 0;
    double perV = 0;

    /// As a fractional column.
    [[nodiscard]] RAYSUM_HOST_DEVICE double columnAt(double u, double v) const { return origin + u * perU + v * perV; }
};

/// One for each of those rows of the sinogram.
std::vector<PixelToDetector> pixelToDetectorMaps(const FbpParameters& parameters, IndexRange rows);

/// Throws std::logic_error unless the sinogram has a row for each angle and the detector's columns, and `rows` are
/// among its own.
void requireRows(const Shape& sinogram, const FbpParameters& parameters, IndexRange rows);

} // namespace raysum
