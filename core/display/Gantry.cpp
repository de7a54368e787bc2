#include "core/display/Gantry.h"

#include "core/options/ResolvedScan.h"

namespace raysum {

double Gantry::isocenterDepthMm() const {
    return dot(beam.isocenterMm, depthDirection(rotationAxis, angleDeg));
}

double Gantry::spreadAt(double depthMm) const {
    return diverges() ? (depthMm - sourceDepthMm()) / (beam.sourceMm + beam.detectorMm) : 1;
}

Vec3 Gantry::shadowOf(const Vec3& positionMm) const {
    const Vec3 across = detectorDirection(rotationAxis, angleDeg);
    const Vec3 magnified =
        1 / spreadAt(dot(positionMm, depthDirection(rotationAxis, angleDeg))) * (positionMm - beam.isocenterMm);
    return dot(magnified, across) * across +
           (beam.kind == BeamKind::Cone ? magnified : positionMm)[rotationAxis] * unitVector(rotationAxis);
}

Vec3 Gantry::onRay(const Vec3& shadow, double depthMm) const {
    const Vec3 across = detectorDirection(rotationAxis, angleDeg);
    const Vec3 shrunk = beam.isocenterMm + spreadAt(depthMm) * shadow;
    return dot(shrunk, across) * across + depthMm * depthDirection(rotationAxis, angleDeg) +
           (beam.kind == BeamKind::Cone ? shrunk : shadow)[rotationAxis] * unitVector(rotationAxis);
}

Vec3 Gantry::shadowAt(double detectorMm, const Vec3& sliceCenterMm) const {
    Vec3 aboveIsocenter = beam.isocenterMm;
    aboveIsocenter[rotationAxis] = sliceCenterMm[rotationAxis];
    return shadowOf(aboveIsocenter) + detectorMm * detectorDirection(rotationAxis, angleDeg);
}

std::optional<Gantry> gantryOf(const ProjectionRequest& request) {
    const auto* view = std::get_if<ViewRequest>(&request);
    return view != nullptr ? std::optional(Gantry{view->rotationAxis, view->angleDeg, view->beam}) : std::nullopt;
}

} // namespace raysum
