#pragma once

#include "core/reconstruction/ScanGeometry.h"

namespace raysum {

/// Where the pixels of a slice fall on the detector in one view: at the column columnAt() / depthAt().
struct PixelToDetector {
    double origin = 0;
    double perU = 0;
    double perV = 0;
    double depth = 1;
    double depthPerU = 0;
    double depthPerV = 0;

    [[nodiscard]] RAYSUM_HOST_DEVICE double columnAt(double u, double v) const { return origin + u * perU + v * perV; }
    /// The distance from the source along the central ray, over that of the axis. 1 for parallel rays.
    [[nodiscard]] RAYSUM_HOST_DEVICE double depthAt(double u, double v) const {
        return depth + u * depthPerU + v * depthPerV;
    }
};

/// One for each of those views.
std::vector<PixelToDetector> pixelToDetectorMaps(const ScanGeometry& geometry, IndexRange views);

} // namespace raysum
