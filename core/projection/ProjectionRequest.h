#pragma once

#include "core/geometry/AlignedGeometry.h"
#include "core/image/Volume.h"
#include "core/projection/ProjectionMode.h"

#include <optional>
#include <variant>

namespace raysum {

/// How the values along a ray become one.
struct Reduction {
    ProjectionMode mode = ProjectionMode::Sum;
    std::optional<double> background; ///< Sums and integrals then use max(value - background, 0).
    double muPerMm = 0;               ///< Of a value of 1. An X-ray is exp(-muPerMm * the integral).

    bool operator==(const Reduction&) const = default;
};

/// Reduces whole voxels, without interpolation. Gives [v, u] of the plane across `axis`.
struct AxisProjectionRequest {
    Axis axis = Axis::Z;
    IndexRange slab;
    Reduction reduction;

    bool operator==(const AxisProjectionRequest&) const = default;
};

enum class RayLayout : std::uint8_t {
    Projection,   ///< [row, column] of the one view.
    Sinogram,     ///< [view, column]. Several rows must be slices, and are summed before they are projected.
    SinogramStack ///< [row, view, column]
};

/// Samples rays by Joseph's method.
struct RayProjectionRequest {
    std::variant<AlignedGeometry, ProjectionGeometry> geometry;
    RayLayout layout = RayLayout::Projection;
    IndexRange rows; ///< Of the detector.
    Reduction reduction;
    std::optional<Interval> depthMm; ///< For a projection: only the samples at these depths, ends included.

    [[nodiscard]] bool isAligned() const { return std::holds_alternative<AlignedGeometry>(geometry); }
    [[nodiscard]] const AlignedGeometry& aligned() const { return std::get<AlignedGeometry>(geometry); }
    [[nodiscard]] AlignedGeometry& aligned() { return std::get<AlignedGeometry>(geometry); }

    [[nodiscard]] std::int64_t viewCount() const;
    [[nodiscard]] std::int64_t columnCount() const;

    /// Whether each row of the detector sees one slice of the volume and no other.
    [[nodiscard]] bool rowsAreSlices() const { return isAligned() && aligned().beam.kind != BeamKind::Cone; }

    bool operator==(const RayProjectionRequest&) const = default;
};

/// A back end trusts its request: ranges are not empty and lie in the volume, counts are positive,
/// and only an AxisProjectionRequest has the mode Median.
using ProjectionRequest = std::variant<AxisProjectionRequest, RayProjectionRequest>;

/// Null for a request of another kind.
const RayProjectionRequest* asProjection(const ProjectionRequest& request);
const RayProjectionRequest* asSinogram(const ProjectionRequest& request);

const Reduction& reductionOf(const ProjectionRequest& request);

/// Whether a result's values are on the voxels' own scale.
bool showsVoxelValues(const ProjectionRequest& request);

Shape resultShape(const Size3& volumeSize, const ProjectionRequest& request);

/// Along an axis Int64 where a sum is one of whole numbers, and otherwise Float64. At an angle Float32.
ScalarType resultType(const VolumeInfo& volume, const ProjectionRequest& request);

} // namespace raysum
