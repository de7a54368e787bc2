#pragma once

#include "core/image/PatientOrientation.h"
#include "core/projection/ProjectionRequest.h"

namespace raysum {

/// The columns or the rows of a result. Positions are in mm from the volume's centre, along its storage axes.
struct ImageAxis {
    std::int64_t count = 0;
    Vec3 direction;
    double stepMm = 1;
    double indexAtCenter = 0;
    bool calibrated = false; ///< Whether the step is a known length.

    [[nodiscard]] double mmAt(double index) const { return (index - indexAtCenter) * stepMm; }
    [[nodiscard]] double indexAt(double mm) const { return mm / stepMm + indexAtCenter; }
    [[nodiscard]] double lengthMm() const { return static_cast<double>(count) * stepMm; }
};

/// The voxels along one storage axis.
ImageAxis voxelAxis(const ImageGeometry& volume, Axis axis);

/// The rows of a cone or a free view are as far apart as the columns, and centred. Other rows are the slices.
ImageAxis detectorRows(const ImageGeometry& volume, const CircularGeometry& geometry);

/// Where a two-dimensional result lies in the volume, and which way up it is shown.
struct ImagePlane {
    ImageAxis columns;
    ImageAxis rows;
    bool spatial = true; ///< False for a sinogram, whose rows are angles and which has no true aspect.

    // Applied in this order.
    bool transposed = false;
    bool flippedX = false;
    bool flippedY = false;

    std::array<std::string, 4> letters; ///< At the left, right, top and bottom edge; empty without an orientation.

    [[nodiscard]] const ImageAxis& horizontal() const { return transposed ? rows : columns; }
    [[nodiscard]] const ImageAxis& vertical() const { return transposed ? columns : rows; }

    /// The point of the plane through the volume's centre that a pixel shows; at an angle, its detector offset.
    [[nodiscard]] Vec3 positionMm(double column, double row) const {
        return columns.mmAt(column) * columns.direction + rows.mmAt(row) * rows.direction;
    }
};

/// `side` says from where a projection along an axis is seen, if not from the customary one.
ImagePlane imagePlane(const ImageGeometry& volume, const ProjectionRequest& request,
                      std::optional<AnatomicalDirection> side = std::nullopt);

/// The outer corners of a box's first and last voxel, in volume coordinates.
std::pair<Vec3, Vec3> cornersMm(const ImageGeometry& volume, const Box& box);

/// How far along `direction` a line through `throughMm` enters and leaves the volume. None if it misses.
std::optional<Interval> chordMm(const ImageGeometry& volume, const Vec3& throughMm, const Vec3& direction);

} // namespace raysum
