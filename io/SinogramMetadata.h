#pragma once

#include "core/geometry/ProjectionGeometry.h"
#include "core/image/Box.h"
#include "core/projection/ProjectionMode.h"

#include <vector>

namespace raysum {

/// How a sinogram was made. Its x runs along the detector, and its y through the angles.
struct SinogramMetadata {
    std::vector<double> anglesDeg;
    double centerOffset = 0; ///< Of the rotation axis from the detector's middle, in columns.
    double pitchMm = 1;
    BeamKind beam = BeamKind::Parallel;
    double sourceMm = 0;
    double detectorMm = 0;
    ProjectionMode mode = ProjectionMode::Sum;
    double background = 0; ///< What was taken from each pixel of the slice before it was projected.
    std::int64_t nu = 1;   ///< The size and the spacing of that slice, along its two axes.
    std::int64_t nv = 1;
    double suMm = 1;
    double svMm = 1;
    bool spacingKnown = false;

    /// For a box of a sinogram that has `columnCount` columns.
    [[nodiscard]] SinogramMetadata cropped(const Box& box, std::int64_t columnCount) const {
        SinogramMetadata part = *this;
        part.anglesDeg.assign(anglesDeg.begin() + box.y.begin, anglesDeg.begin() + box.y.end);
        part.centerOffset += static_cast<double>(columnCount - box.x.begin - box.x.end) / 2;
        return part;
    }

    bool operator==(const SinogramMetadata&) const = default;
};

} // namespace raysum
