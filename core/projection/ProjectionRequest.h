#pragma once

#include "core/image/Volume.h"

#include <variant>

namespace raysum {

enum class ProjectionMode : std::uint8_t { Sum, Integral, Mean, Max, Min, Std, Median, Xray };

/// Whether a mode adds its values up, and so has a background.
constexpr bool isAdditive(ProjectionMode mode) {
    return mode == ProjectionMode::Sum || mode == ProjectionMode::Integral || mode == ProjectionMode::Xray;
}

/// How the values along a ray become one.
struct Reduction {
    ProjectionMode mode = ProjectionMode::Sum;
    std::optional<double> background; ///< Sums and integrals then use max(value - background, 0).
    double muPerMm = 0;               ///< Of a value of 1. An X-ray is exp(-muPerMm * the integral).

    bool operator==(const Reduction&) const = default;
};

/// Bin b lies at t = (b - (columnCount - 1) / 2 - centerOffset) * pitchMm.
struct Detector {
    std::int64_t columnCount = 0;
    double pitchMm = 1;
    double centerOffset = 0;

    [[nodiscard]] double positionMm(double bin) const { return (bin - axisColumn()) * pitchMm; }
    [[nodiscard]] double columnAt(double positionMm) const { return positionMm / pitchMm + axisColumn(); }
    [[nodiscard]] double axisColumn() const { return static_cast<double>(columnCount - 1) / 2 + centerOffset; }
    bool operator==(const Detector&) const = default;
};

enum class BeamKind : std::uint8_t { Parallel, Fan, Cone };

/// A point source lies at the depth -sourceMm from the isocentre, and its flat detector at +detectorMm. A fan treats
/// each slice alone. A cone's rows take the place of the slices in a result, and in a sinogram's `slices`.
struct Beam {
    BeamKind kind = BeamKind::Parallel;
    double sourceMm = 0;
    double detectorMm = 0;
    Vec3 isocenterMm;          ///< From the volume's centre; 0 for a parallel beam.
    std::int64_t rowCount = 0; ///< A cone's, as far apart as the bins, centred on the isocentre.

    bool operator==(const Beam&) const = default;
};

/// Gives [v, u] of the plane across `axis`.
struct AxisProjectionRequest {
    Axis axis = Axis::Z;
    IndexRange slab;
    Reduction reduction;

    bool operator==(const AxisProjectionRequest&) const = default;
};

/// Gives [slice, bin].
struct ViewRequest {
    Axis rotationAxis = Axis::Z;
    double angleDeg = 0;
    Detector detector;
    Reduction reduction;
    std::optional<Interval> depthMm; ///< Only the samples whose depth d lies in it, ends included.
    Beam beam;

    bool operator==(const ViewRequest&) const = default;
};

/// Gives [angle, bin] of the summed `slices`, or [slice, angle, bin] with `eachSlice`.
struct SinogramRequest {
    Axis rotationAxis = Axis::Z;
    IndexRange slices;
    bool eachSlice = false;
    std::vector<double> anglesDeg;
    Detector detector;
    Reduction reduction;
    Beam beam;

    bool operator==(const SinogramRequest&) const = default;
};

/// A projector trusts its request: ranges are not empty and lie in the volume, counts are positive,
/// and only an AxisProjectionRequest has the mode Median.
using ProjectionRequest = std::variant<AxisProjectionRequest, ViewRequest, SinogramRequest>;

Shape resultShape(const Volume& volume, const ProjectionRequest& request);

/// Along an axis Int64 where a sum is one of whole numbers, and otherwise Float64. At an angle Float32.
ScalarType resultType(const Volume& volume, const ProjectionRequest& request);

} // namespace raysum
