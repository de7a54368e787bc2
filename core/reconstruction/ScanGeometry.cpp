#include "core/reconstruction/ScanGeometry.h"

#include <algorithm>
#include <cmath>

namespace raysum {

double ScanGeometry::radiusMm() const {
    return std::hypot(static_cast<double>(plane.nu - 1) / 2 * plane.suMm + std::abs(beam.isocenterMm.x),
                      static_cast<double>(plane.nv - 1) / 2 * plane.svMm + std::abs(beam.isocenterMm.y));
}

double ScanGeometry::projectedRadiusColumns() const {
    const double sine = diverges() ? radiusMm() / beam.sourceMm : 0;
    return radiusMm() / std::sqrt(1 - sine * sine) / pitchAtAxisMm();
}

CircularGeometry ScanGeometry::circle() const {
    CircularGeometry circle{Axis::Z, anglesDeg, detector, beam};
    circle.beam.rowCount = isCone() ? rowCount : 0;
    return circle;
}

IndexRange ScanGeometry::rowsFor(IndexRange someSlices) const {
    if (!isCone()) {
        return someSlices;
    }
    const double reach = radiusMm() / beam.sourceMm;
    const double low = static_cast<double>(someSlices.begin) - sourceSlice();
    const double high = static_cast<double>(someSlices.end - 1) - sourceSlice();
    const auto [least, most] =
        std::minmax({low / (1 - reach), low / (1 + reach), high / (1 - reach), high / (1 + reach)});
    const auto onDetector = [&](double row) {
        return std::llround(std::clamp(row, 0.0, static_cast<double>(rowCount - 1)));
    };
    constexpr double rounding = 0.01;
    return {onDetector(std::floor(middleRow() + least - rounding)),
            onDetector(std::ceil(middleRow() + most + rounding)) + 1};
}

} // namespace raysum
