#pragma once

#include "core/geometry/ProjectionGeometry.h"
#include "core/image/ImageGeometry.h"

namespace raysum {

/// Column c lies at t = (c - (columnCount - 1) / 2 - centerOffset) * pitchMm.
struct Detector {
    std::int64_t columnCount = 0;
    double pitchMm = 1;
    double centerOffset = 0;

    [[nodiscard]] double positionMm(double column) const { return (column - axisColumn()) * pitchMm; }
    [[nodiscard]] double columnAt(double positionMm) const { return positionMm / pitchMm + axisColumn(); }
    [[nodiscard]] double axisColumn() const { return static_cast<double>(columnCount - 1) / 2 + centerOffset; }

    bool operator==(const Detector&) const = default;
};

/// A point source lies at the depth -sourceMm from the isocentre, and its flat detector at +detectorMm.
struct Beam {
    BeamKind kind = BeamKind::Parallel;
    double sourceMm = 0;
    double detectorMm = 0;
    Vec3 isocenterMm;          ///< From the volume's centre. Parallel rays have one only in a free view.
    std::int64_t rowCount = 0; ///< A cone's or a free view's, as far apart as the columns, centred on the isocentre.

    /// How much larger the detector shows what lies at the isocentre.
    [[nodiscard]] double magnification() const {
        return kind == BeamKind::Parallel ? 1 : (sourceMm + detectorMm) / sourceMm;
    }

    bool operator==(const Beam&) const = default;
};

/// How a view leaves the plane of its circle. Its detector has square pixels, as a cone's has.
struct FreeView {
    double elevationDeg = 0; ///< A C-arm's is towards cranial.
    double rollDeg = 0;
    bool isCArm = false; ///< The circle lies about the patient's long axis, and its angles run towards LAO.

    bool operator==(const FreeView&) const = default;
};

/// A view's unit vectors, in storage axes.
struct ViewFrame {
    Vec3 ray;
    Vec3 column; ///< From one to the next, as is `row`.
    Vec3 row;
};

/// A circular trajectory. Without a free view it lies about a storage axis, and the fast kernels take these parameters,
/// which its vectors would give back only up to rounding.
struct CircularGeometry {
    Axis rotationAxis = Axis::Z;
    std::vector<double> anglesDeg;
    Detector detector;
    Beam beam;
    std::optional<FreeView> freeView;

    [[nodiscard]] bool isCArm() const { return freeView && freeView->isCArm; }
    [[nodiscard]] bool rowsAreSlices() const { return beam.kind != BeamKind::Cone && !freeView; }

    [[nodiscard]] std::int64_t rowCount(const Size3& size) const {
        return rowsAreSlices() ? size[rotationAxis] : beam.rowCount;
    }

    /// The storage axes nearest to the columns, the rays and the rows, at an angle and an elevation of 0.
    [[nodiscard]] PerAxis<Axis> axisOrder(const ImageGeometry& volume) const;

    /// The sum of a fan or a cone is its integral over this length.
    [[nodiscard]] double sumStepMm(const ImageGeometry& volume) const;

    // At any angle, be it one of `anglesDeg` or not.
    [[nodiscard]] ViewFrame frameAt(double angleDeg, const ImageGeometry& volume) const;
    [[nodiscard]] ViewGeometry viewAt(double angleDeg, const ImageGeometry& volume) const;
    [[nodiscard]] ProjectionGeometry vectors(const ImageGeometry& volume) const;

    /// The detector offset at the position t, in the row that shows the point of a slice above the isocentre.
    [[nodiscard]] Vec3 offsetInSlice(const ViewGeometry& view, double tMm, const Vec3& sliceCenterMm) const;

    bool operator==(const CircularGeometry&) const = default;
};

struct Rotation {
    double cos = 1;
    double sin = 0;
};

/// Exact at multiples of 90 degrees.
Rotation rotation(double angleDeg);

/// The unit vectors, in storage axes, of the detector position t and of the depth d at an angle.
Vec3 detectorDirection(Axis rotationAxis, double angleDeg);
Vec3 depthDirection(Axis rotationAxis, double angleDeg);

/// The angle from 0 up to 360 whose rays run in a direction that lies in the plane across `rotationAxis`.
double angleAlong(Axis rotationAxis, const Vec3& direction);

/// The same angle, from 0 up to 360.
double wrappedDeg(double angleDeg);

/// `count` angles from the start of the range, without its end.
std::vector<double> evenAnglesDeg(std::int64_t count, const Interval& rangeDeg);

} // namespace raysum
