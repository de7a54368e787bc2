#include "ui/views/scene/Scene.h"

#include <cmath>

namespace raysum {

Scene::Scene(const Volume& volume, Axis rotationAxis, const Beam& beam, const Camera& camera, const QRectF& area)
    : m_rotationAxis(rotationAxis), m_center(area.center()) {
    for (const Axis axis : allAxes) {
        m_halfExtentMm[axis] = voxelAxis(volume.geometry, axis).lengthMm() / 2;
    }
    if (beam.kind != BeamKind::Parallel) {
        const auto [u, v] = planeAxes(rotationAxis);
        m_sourceRoomMm = std::min(beam.sourceMm + std::hypot(beam.isocenterMm[u], beam.isocenterMm[v]),
                                  3.01 * std::hypot(m_halfExtentMm[u], m_halfExtentMm[v]));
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
        return volume.orientation() ? toStorage(*volume.orientation(), world) : Vec3{-world.x, world.y, -world.z};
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
    const auto [u, v] = planeAxes(m_rotationAxis);
    const double radiusMm = std::hypot(m_halfExtentMm[u], m_halfExtentMm[v]);
    const auto reachAlong = [&](const Vec3& screenAxis) {
        const double inPlane = std::hypot(screenAxis[u], screenAxis[v]);
        const double ofAxis = std::abs(screenAxis[m_rotationAxis]);
        const double turning =
            std::hypot(clearanceMm(unitVector(u)), radiusMm) * inPlane + m_halfExtentMm[m_rotationAxis] * ofAxis;
        return std::max({turning * (m_sourceRoomMm > 0 ? 1.5 : 1), m_sourceRoomMm * inPlane,
                         radiusMm * inPlane + clearanceMm(unitVector(m_rotationAxis)) * ofAxis});
    };
    return {reachAlong(m_right), reachAlong(m_up)};
}

double Scene::clearanceMm(const Vec3& rayDirection) const {
    const auto [u, v] = planeAxes(m_rotationAxis);
    const double radiusMm = std::hypot(m_halfExtentMm[u], m_halfExtentMm[v]);
    return rayDirection[m_rotationAxis] != 0 ? m_halfExtentMm[m_rotationAxis] + 0.25 * radiusMm : 1.2 * radiusMm;
}

QPointF Scene::project(const Vec3& positionMm) const {
    return m_center + QPointF(dot(positionMm, m_right), -dot(positionMm, m_up)) * m_pixelsPerMm;
}

QPolygonF Scene::rectangle(const Vec3& center, const Vec3& a, const Vec3& b) const {
    return QPolygonF(
        {project(center - a - b), project(center + a - b), project(center + a + b), project(center - a + b)});
}

QTransform Scene::detectorToScreen(const ImagePlane& layout, const Vec3& rayDirection,
                                   const std::optional<ViewGeometry>& view) const {
    const auto at = [&](std::int64_t column, std::int64_t row) {
        const Vec3 offsetMm = layout.positionMm(static_cast<double>(column) - 0.5, static_cast<double>(row) - 0.5);
        return project(view ? view->pointOnRay(offsetMm, clearanceMm(rayDirection))
                            : offsetMm + clearanceMm(rayDirection) * rayDirection);
    };
    const QPointF origin = at(0, 0);
    const QPointF columns = at(layout.columns.count, 0) - origin;
    const QPointF rows = at(0, layout.rows.count) - origin;
    return {columns.x(), columns.y(), rows.x(), rows.y(), origin.x(), origin.y()};
}

} // namespace raysum
