#include "ui/views/scene/Scene.h"

#include "ui/model/ViewPose.h"

#include <cmath>

namespace raysum {

Scene::Scene(const Volume& volume, const CircularGeometry& projection, const Camera& camera, const QRectF& area)
    : m_rotationAxis(projection.rotationAxis), m_tilts(projection.freeView.has_value()), m_center(area.center()) {
    for (const Axis axis : allAxes) {
        m_halfExtentMm[axis] = voxelAxis(volume.geometry, axis).lengthMm() / 2;
    }
    if (const Beam& beam = projection.beam; beam.kind != BeamKind::Parallel) {
        const auto [u, v] = planeAxes(m_rotationAxis);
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
    const auto [right, up, forward] = cameraFrame(camera, volume.geometry);
    m_right = right;
    m_up = up;
    m_forward = forward;
}

QSizeF Scene::reachOfDetectorMm() const {
    const auto [u, v] = planeAxes(m_rotationAxis);
    const double radiusMm = std::hypot(m_halfExtentMm[u], m_halfExtentMm[v]);
    // A detector that tilts goes over the top. Its corners, which show nothing, may leave the view.
    const double tiltedMm = m_tilts ? (m_sourceRoomMm > 0 ? 1.9 : 1.5) * length(m_halfExtentMm) : 0;
    const auto reachAlong = [&](const Vec3& screenAxis) {
        const double inPlane = std::hypot(screenAxis[u], screenAxis[v]);
        const double ofAxis = std::abs(screenAxis[m_rotationAxis]);
        const double turning =
            std::hypot(clearanceMm(unitVector(u)), radiusMm) * inPlane + m_halfExtentMm[m_rotationAxis] * ofAxis;
        return std::max({turning * (m_sourceRoomMm > 0 ? 1.5 : 1), m_sourceRoomMm * inPlane, tiltedMm,
                         radiusMm * inPlane + clearanceMm(unitVector(m_rotationAxis)) * ofAxis});
    };
    return {reachAlong(m_right), reachAlong(m_up)};
}

double Scene::clearanceMm(const Vec3& rayDirection) const {
    const auto [u, v] = planeAxes(m_rotationAxis);
    const double radiusMm = std::hypot(m_halfExtentMm[u], m_halfExtentMm[v]);
    return 1.2 * radiusMm * std::hypot(rayDirection[u], rayDirection[v]) +
           (m_halfExtentMm[m_rotationAxis] + 0.25 * radiusMm) * std::abs(rayDirection[m_rotationAxis]);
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

std::optional<ViewGeometry> drawnView(const DisplayImage& projection) {
    std::optional<ViewGeometry> view = projection.view;
    if (view && !view->diverges() && asProjection(projection.request)->circular().isCArm()) {
        view->sourceOrDirection = -1 * view->sourceOrDirection;
    }
    return view;
}

} // namespace raysum
