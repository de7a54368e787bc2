#pragma once

#include "core/image/Vec3.h"

#include <optional>
#include <vector>

namespace raysum {

/// A fan is a stack of fans, one for each row: its source moves by v from row to row.
enum class BeamKind : std::uint8_t { Parallel, Fan, Cone };

/// One projection as the vectors of ASTRA's parallel3d_vec and cone_vec, in volume coordinates (see ImageGeometry).
///
/// A depth counts along centralRay() from the volume's centre. A detector offset is a vector in the detector's plane,
/// from the principal point: the foot of the perpendicular from the source or, for parallel rays, the volume's centre.
struct ViewGeometry {
    BeamKind beam = BeamKind::Parallel;
    Vec3 sourceOrDirection;
    Vec3 detectorCenter;
    Vec3 u; ///< From one column to the next.
    Vec3 v; ///< From one row to the next.

    [[nodiscard]] constexpr bool diverges() const { return beam != BeamKind::Parallel; }

    /// The unit vector along parallel rays, or from the source to the principal point.
    [[nodiscard]] Vec3 centralRay() const;
    [[nodiscard]] double sourceDepthMm() const { return dot(sourceOrDirection, centralRay()); }

    /// The detector offset of the ray through a point.
    [[nodiscard]] Vec3 projectPoint(const Vec3& positionMm) const;

    /// Where the ray that ends at a detector offset is at a depth.
    [[nodiscard]] Vec3 pointOnRay(const Vec3& offsetMm, double depthMm) const;

    bool operator==(const ViewGeometry&) const = default;
};

/// Any number of projections onto detectors of one size.
struct ProjectionGeometry {
    std::int64_t columnCount = 0;
    std::int64_t rowCount = 0;
    std::vector<ViewGeometry> views;
    /// The storage axes that stand for U, V and W. They decide ties between the axes that a ray could step along, and
    /// the order of interpolation next to a missing value, so that neither depends on how a volume is stored.
    PerAxis<Axis> axisOrder{Axis::X, Axis::Y, Axis::Z};
    /// The sum of a fan or a cone is its integral over this length: by default the finest spacing.
    std::optional<double> sumStepMm;

    bool operator==(const ProjectionGeometry&) const = default;
};

} // namespace raysum
