#include "ui/views/Scene.h"

#include <cmath>

namespace raysum {

Scene::Scene(const Volume& volume, Axis about, const Camera& camera, const QRectF& area)
    : m_about(about), m_centre(area.center()) {
    for (const Axis axis : allAxes) {
        m_halfExtentMm[axis] = voxelAxis(volume, axis).lengthMm() / 2;
    }
    // Fitted for the starting camera and for every angle, so that the scale holds still while either turns.
    aim(volume, Camera());
    const QSizeF reachMm = reachOfDetectorMm();
    m_pixelsPerMm = camera.zoom * std::min(area.width() / reachMm.width(), area.height() / reachMm.height()) / 2;
    aim(volume, camera);
}

void Scene::aim(const Volume& volume, const Camera& camera) {
    // Without a patient, slice 0 is on top, as row 0 is in the other views.
    const auto inStorage = [&](const Vec3& world) {
        return volume.orientation ? toStorage(*volume.orientation, world) : Vec3{-world.x, world.y, -world.z};
    };
    const Rotation azimuth = rotation(camera.azimuthDeg);
    const Rotation elevation = rotation(camera.elevationDeg);
    const Vec3 right{azimuth.cos, azimuth.sin, 0};
    const Vec3 forward{-azimuth.sin * elevation.cos, azimuth.cos * elevation.cos, -elevation.sin};
    m_right = inStorage(right);
    m_forward = inStorage(forward);
    m_up = inStorage(cross(right, forward));
}

QSizeF Scene::reachOfDetectorMm() const {
    const auto [u, v] = planeAxes(m_about);
    const double radiusMm = std::hypot(m_halfExtentMm[u], m_halfExtentMm[v]);
    const auto reachAlong = [&](const Vec3& screenAxis) {
        const double inPlane = std::hypot(screenAxis[u], screenAxis[v]);
        const double ofAxis = std::abs(screenAxis[m_about]);
        const double turning =
            std::hypot(clearanceMm(unitVector(u)), radiusMm) * inPlane + m_halfExtentMm[m_about] * ofAxis;
        return std::max(turning, radiusMm * inPlane + clearanceMm(unitVector(m_about)) * ofAxis);
    };
    return {reachAlong(m_right), reachAlong(m_up)};
}

double Scene::clearanceMm(const Vec3& rayDirection) const {
    const auto [u, v] = planeAxes(m_about);
    const double radiusMm = std::hypot(m_halfExtentMm[u], m_halfExtentMm[v]);
    return rayDirection[m_about] != 0 ? m_halfExtentMm[m_about] + 0.25 * radiusMm : 1.2 * radiusMm;
}

QPointF Scene::project(const Vec3& positionMm) const {
    return m_centre + QPointF(dot(positionMm, m_right), -dot(positionMm, m_up)) * m_pixelsPerMm;
}

QPolygonF Scene::rectangle(const Vec3& centre, const Vec3& a, const Vec3& b) const {
    return QPolygonF(
        {project(centre - a - b), project(centre + a - b), project(centre + a + b), project(centre - a + b)});
}

QTransform Scene::detectorToScreen(const PictureLayout& layout, const Vec3& rayDirection) const {
    const Vec3 corner = clearanceMm(rayDirection) * rayDirection + layout.positionMm(-0.5, -0.5);
    const QPointF origin = project(corner);
    const QPointF columns = project(corner + layout.columns.lengthMm() * layout.columns.direction) - origin;
    const QPointF rows = project(corner + layout.rows.lengthMm() * layout.rows.direction) - origin;
    return {columns.x(), columns.y(), rows.x(), rows.y(), origin.x(), origin.y()};
}

} // namespace raysum
