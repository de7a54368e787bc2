#pragma once

#include "core/geometry/CircularGeometry.h"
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
    double boneGain = 1; ///< With a background: multiplies what a value has above 0, which is water in a CT.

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
    Projection,     ///< [row, column] of the one view.
    Sinogram,       ///< [view, column]. Several rows must be slices, and are summed before they are projected.
    SinogramStack,  ///< [row, view, column]
    ProjectionStack ///< [view, row, column], of a ProjectionGeometry.
};

/// How many values apart neighbours lie in a result. Columns lie side by side.
struct ResultStrides {
    std::int64_t view = 0;
    std::int64_t row = 0;
};

/// Samples rays by Joseph's method.
struct RayProjectionRequest {
    std::variant<CircularGeometry, ProjectionGeometry> geometry;
    RayLayout layout = RayLayout::Projection;
    IndexRange rows; ///< Of the detector.
    Reduction reduction;
    std::optional<Interval> depthMm; ///< For a projection: only the samples at these depths. See slabForSamples().

    [[nodiscard]] bool isCircular() const { return std::holds_alternative<CircularGeometry>(geometry); }
    [[nodiscard]] const CircularGeometry& circular() const { return std::get<CircularGeometry>(geometry); }
    [[nodiscard]] CircularGeometry& circular() { return std::get<CircularGeometry>(geometry); }

    /// Either geometry as vectors.
    [[nodiscard]] ProjectionGeometry vectors(const ImageGeometry& volume) const {
        return isCircular() ? circular().vectors(volume) : std::get<ProjectionGeometry>(geometry);
    }

    [[nodiscard]] std::int64_t viewCount() const;
    [[nodiscard]] std::int64_t columnCount() const;

    /// Whether each row of the detector sees one slice of the volume and no other.
    [[nodiscard]] bool rowsAreSlices() const { return isCircular() && circular().rowsAreSlices(); }

    [[nodiscard]] ResultStrides resultStrides() const;

    bool operator==(const RayProjectionRequest&) const = default;
};

/// A back end trusts its request: ranges are not empty and lie in the volume, counts are positive,
/// only an AxisProjectionRequest has the mode Median, and a free view comes as vectors.
using ProjectionRequest = std::variant<AxisProjectionRequest, RayProjectionRequest>;

/// Null for a request of another kind.
const RayProjectionRequest* asProjection(const ProjectionRequest& request);
const RayProjectionRequest* asSinogram(const ProjectionRequest& request);

const Reduction& reductionOf(const ProjectionRequest& request);

/// Whether the values that an image's window applies to are on the voxels' own scale. For depths, those are the
/// maxima.
bool showsVoxelValues(const ProjectionRequest& request);

Shape resultShape(const Size3& volumeSize, const ProjectionRequest& request);

/// Along an axis Int64 where a sum is one of whole numbers, and otherwise Float64. At an angle Float32.
ScalarType resultType(const VolumeInfo& volume, const ProjectionRequest& request);

} // namespace raysum
