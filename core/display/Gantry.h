#pragma once

#include "core/projection/ProjectionRequest.h"

namespace raysum {

/// A beam at one angle, for drawing it. Positions are in mm from the volume's centre, and depths are along the central
/// ray. A shadow is a place on the detector, as ImagePlane::positionMm() gives it.
struct Gantry {
    Axis rotationAxis = Axis::Z;
    double angleDeg = 0;
    Beam beam;

    [[nodiscard]] bool diverges() const { return beam.kind != BeamKind::Parallel; }
    [[nodiscard]] double isocenterDepthMm() const;
    [[nodiscard]] double sourceDepthMm() const { return isocenterDepthMm() - beam.sourceMm; }

    [[nodiscard]] Vec3 shadowOf(const Vec3& positionMm) const;

    /// Where the ray that ends in `shadow` is at a depth.
    [[nodiscard]] Vec3 onRay(const Vec3& shadow, double depthMm) const;

    /// The shadow at a detector position, level with that of a slice's point above the isocentre.
    [[nodiscard]] Vec3 shadowAt(double detectorMm, const Vec3& sliceCenterMm) const;

private:
    /// The beam's width at a depth, as a share of its width on the detector.
    [[nodiscard]] double spreadAt(double depthMm) const;
};

/// That of a view at an angle. None along an axis.
std::optional<Gantry> gantryOf(const ProjectionRequest& request);

} // namespace raysum
