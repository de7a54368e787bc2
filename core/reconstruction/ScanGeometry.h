#pragma once

#include "core/geometry/CircularGeometry.h"
#include "core/geometry/rays/Rays.h"

namespace raysum {

/// A circular scan about z, and the grid that is reconstructed from it. Slice k is level with row k at the axis.
struct ScanGeometry {
    std::vector<double> anglesDeg;
    Detector detector;
    SliceGrid plane;
    Beam beam; ///< Its isocentre counts from the centre of the grid of all slices, along u, v and the axis.
    std::int64_t rowCount = 1;
    double rowPitchMm = 1;
    IndexRange slices{0, 1}; ///< Those that are wanted. Kernels are chosen by these, so no block changes a bit.

    [[nodiscard]] std::int64_t viewCount() const { return std::ssize(anglesDeg); }
    [[nodiscard]] IndexRange views() const { return {0, viewCount()}; }
    [[nodiscard]] bool diverges() const { return beam.kind != BeamKind::Parallel; }
    [[nodiscard]] bool isCone() const { return beam.kind == BeamKind::Cone; }
    [[nodiscard]] double pitchAtAxisMm() const { return detector.pitchMm / beam.magnification(); }
    [[nodiscard]] double sliceSpacingMm() const { return rowPitchMm / beam.magnification(); }
    [[nodiscard]] double middleRow() const { return static_cast<double>(rowCount - 1) / 2; }
    /// The slice, as a fractional index, that the source is level with.
    [[nodiscard]] double sourceSlice() const { return middleRow() + beam.isocenterMm.z / sliceSpacingMm(); }
    /// From the axis to the centre of the farthest pixel.
    [[nodiscard]] double radiusMm() const;
    /// How many columns from the axis the grid's projection reaches.
    [[nodiscard]] double projectedRadiusColumns() const;
    /// The tangent of a ray's angle to the central one, for each mm that it lands from that.
    [[nodiscard]] double tangentPerMm() const { return diverges() ? 1 / (beam.sourceMm + beam.detectorMm) : 0; }
    /// Its cone has square pixels, whatever `rowPitchMm` is.
    [[nodiscard]] CircularGeometry circle() const;
    /// The rows that those slices fall on, or else the nearest one.
    [[nodiscard]] IndexRange rowsFor(IndexRange someSlices) const;
};

} // namespace raysum
