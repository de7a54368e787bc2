#include "core/display/Gantry.h"

#include "core/options/Setup.h"

namespace raysum {

double Gantry::isocentreDepthMm() const {
    return dot(beam.isocentreMm, depthDirection(about, angleDeg));
}

double Gantry::spreadAt(double depthMm) const {
    return diverges() ? (depthMm - sourceDepthMm()) / (beam.sourceMm + beam.detectorMm) : 1;
}

Vec3 Gantry::shadowOf(const Vec3& positionMm) const {
    const Vec3 across = detectorDirection(about, angleDeg);
    const Vec3 magnified =
        1 / spreadAt(dot(positionMm, depthDirection(about, angleDeg))) * (positionMm - beam.isocentreMm);
    return dot(magnified, across) * across +
           (beam.kind == BeamKind::Cone ? magnified : positionMm)[about] * unitVector(about);
}

Vec3 Gantry::onRay(const Vec3& shadow, double depthMm) const {
    const Vec3 across = detectorDirection(about, angleDeg);
    const Vec3 shrunk = beam.isocentreMm + spreadAt(depthMm) * shadow;
    return dot(shrunk, across) * across + depthMm * depthDirection(about, angleDeg) +
           (beam.kind == BeamKind::Cone ? shrunk : shadow)[about] * unitVector(about);
}

Vec3 Gantry::shadowAt(double detectorMm, const Vec3& sliceCentreMm) const {
    Vec3 aboveIsocentre = beam.isocentreMm;
    aboveIsocentre[about] = sliceCentreMm[about];
    return shadowOf(aboveIsocentre) + detectorMm * detectorDirection(about, angleDeg);
}

std::optional<Gantry> gantryOf(const Request& request) {
    const auto* view = std::get_if<ViewRequest>(&request);
    return view != nullptr ? std::optional(Gantry{view->about, view->angleDeg, view->beam}) : std::nullopt;
}

} // namespace raysum
