#include "core/geometry/ProjectionGeometry.h"

namespace raysum {
namespace {

/// Where the line through `point` along `direction` meets the detector's plane.
Vec3 onDetector(const ViewGeometry& view, const Vec3& point, const Vec3& direction) {
    const Vec3 normal = cross(view.u, view.v);
    return point + dot(view.detectorCenter - point, normal) / dot(direction, normal) * direction;
}

Vec3 principalPoint(const ViewGeometry& view) {
    return onDetector(view, view.diverges() ? view.sourceOrDirection : Vec3(), view.centralRay());
}

Vec3 directionThrough(const ViewGeometry& view, const Vec3& point) {
    if (!view.diverges()) {
        return view.sourceOrDirection;
    }
    const Vec3 fromSource = point - view.sourceOrDirection;
    const Vec3 up = normalized(view.v);
    return view.beam == BeamKind::Fan ? fromSource - dot(fromSource, up) * up : fromSource;
}

} // namespace

Vec3 ViewGeometry::centralRay() const {
    if (!diverges()) {
        return normalized(sourceOrDirection);
    }
    const Vec3 normal = normalized(cross(u, v));
    return dot(detectorCenter - sourceOrDirection, normal) < 0 ? -1 * normal : normal;
}

Vec3 ViewGeometry::projectPoint(const Vec3& positionMm) const {
    return onDetector(*this, positionMm, directionThrough(*this, positionMm)) - principalPoint(*this);
}

Vec3 ViewGeometry::pointOnRay(const Vec3& offsetMm, double depthMm) const {
    const Vec3 end = principalPoint(*this) + offsetMm;
    const Vec3 direction = directionThrough(*this, end);
    return end + (depthMm - dot(end, centralRay())) / dot(direction, centralRay()) * direction;
}

} // namespace raysum
