#include "ui/views/scene/SceneAnnotations.h"

#include "operations/scan/Slab.h"
#include "ui/display/Formatting.h"
#include "ui/model/ViewPose.h"

#include <algorithm>
#include <cmath>

namespace raysum {
namespace {

constexpr std::array bothWays{-1.0, 1.0};

/// The corners, in order, where the plane at a depth along `normal` cuts a box about the origin.
std::vector<Vec3> sectionOfBox(const Vec3& halfMm, const Vec3& normal, double depthMm) {
    std::vector<Vec3> corners;
    for (const Axis axis : allAxes) {
        const auto [u, v] = planeAxes(axis);
        for (int edge = 0; edge < 4 && normal[axis] != 0; ++edge) {
            Vec3 corner;
            corner[u] = bothWays.at(edge % 2) * halfMm[u];
            corner[v] = bothWays.at(edge / 2) * halfMm[v];
            corner[axis] = (depthMm - dot(corner, normal)) / normal[axis];
            if (std::abs(corner[axis]) <= halfMm[axis] * (1 + 1e-9)) {
                corners.push_back(corner);
            }
        }
    }
    Vec3 center;
    for (const Vec3& corner : corners) {
        center = center + 1 / static_cast<double>(corners.size()) * corner;
    }
    const Vec3 across = cross(normal, unitVector(planeAxes(dominantAxis(normal)).u));
    std::ranges::sort(corners, {}, [&](const Vec3& corner) {
        return std::atan2(dot(corner - center, across), dot(corner - center, cross(normal, across)));
    });
    return corners;
}

} // namespace

void SceneAnnotations::drawPass(bool front) const {
    drawBox(wholeBox(m_session.volume().size()), front, faded(m_annotator.colors().faint, 0.3F));
    if (const auto& box = m_session.state().selection.box) {
        drawBox(*box, front, m_annotator.colors().measure);
    }
    drawSlice(front);
    if (hasSlab(m_session.state().scan.direction)) {
        drawSlab(front);
    }
    if (m_ray != Vec3() && (dot(m_ray, m_scene.forward()) >= 0) == front) {
        if (m_view && m_view->diverges()) {
            drawBeam();
        } else {
            drawRays();
        }
    }
}

void SceneAnnotations::drawEdge(const Vec3& from, const Vec3& to, std::initializer_list<Vec3> normals, bool front,
                                const QColor& color, double width) const {
    if (std::ranges::any_of(normals, [&](const Vec3& normal) { return dot(normal, m_scene.forward()) < 0; }) == front) {
        m_annotator.line({m_scene.project(from), m_scene.project(to)}, color, width);
    }
}

void SceneAnnotations::drawBox(const Box& box, bool front, const QColor& color) const {
    const auto [least, greatest] = cornersMm(m_session.geometry(), box);
    const Vec3 half = 0.5 * (greatest - least);
    for (const Axis axis : allAxes) {
        const auto [u, v] = planeAxes(axis);
        const Vec3 along = half[axis] * unitVector(axis);
        for (const double uSign : bothWays) {
            for (const double vSign : bothWays) {
                const Vec3 toU = uSign * half[u] * unitVector(u);
                const Vec3 toV = vSign * half[v] * unitVector(v);
                const Vec3 middle = least + half + toU + toV;
                drawEdge(middle - along, middle + along, {toU, toV}, front, color, 1);
            }
        }
    }
}

void SceneAnnotations::drawSlice(bool front) const {
    const ResolvedScan& scan = m_session.scan();
    const Vec3 level = sliceCenterMm(scan, m_session.volume());
    const auto [u, v] = planeAxes(scan.rotationAxis);
    const Vec3 toU = m_scene.halfExtentMm()[u] * unitVector(u);
    const Vec3 toV = m_scene.halfExtentMm()[v] * unitVector(v);
    const QColor& color = m_annotator.colors().slice;
    if (!front) {
        m_annotator.polygon(m_scene.rectangle(level, toU, toV), Qt::transparent, faded(color, 0.12F));
    }
    for (const double sign : bothWays) {
        drawEdge(level + sign * toU - toV, level + sign * toU + toV, {sign * toU}, front, color, 1.2);
        drawEdge(level + sign * toV - toU, level + sign * toV + toU, {sign * toV}, front, color, 1.2);
    }
}

void SceneAnnotations::drawSlab(bool front) const {
    const Slab slab = slabOf(m_session.scan(), m_session.volume());
    const QColor& color = m_annotator.colors().slab;
    for (const double depthMm : {slab.mm.low, slab.mm.high}) {
        QPolygonF face;
        for (const Vec3& corner : sectionOfBox(m_scene.halfExtentMm(), slab.along.direction, depthMm)) {
            face << m_scene.project(corner);
        }
        m_annotator.polygon(face, faded(color, front ? 0.45F : 0.8F), faded(color, front ? 0 : 0.09F));
    }
}

void SceneAnnotations::drawCursor() const {
    const ViewerState& state = m_session.state();
    const ResolvedScan& scan = m_session.scan();
    if (state.cursor.rayMm && !isOffPlane(scan)) {
        const ViewGeometry view = m_session.sinogramView();
        m_annotator.arrow(rayTo(view, scan.geometry().offsetInSlice(view, *state.cursor.rayMm,
                                                                    sliceCenterMm(scan, m_session.volume()))),
                          m_annotator.colors().ray, 2);
    }
    if (state.cursor.point) {
        const Vec3 pointMm = m_session.geometry().indexToVolume(*state.cursor.point);
        if (m_ray != Vec3()) {
            const QPointF onDetector =
                m_view ? rayTo(*m_view, m_view->projectPoint(pointMm)).p2()
                       : m_scene.project(pointMm + (m_scene.clearanceMm(m_ray) - dot(pointMm, m_ray)) * m_ray);
            m_annotator.line({m_scene.project(pointMm), onDetector}, faded(m_annotator.colors().point, 0.8F), 1,
                             Qt::DashLine);
        }
        m_annotator.ring(m_scene.project(pointMm), m_annotator.colors().point);
    }
}

QLineF SceneAnnotations::rayTo(const ViewGeometry& view, const Vec3& offsetMm) const {
    const double clearanceMm = m_scene.clearanceMm(view.centralRay());
    const double startMm = view.diverges() ? std::max(view.sourceDepthMm(), -m_scene.sourceRoomMm()) : -clearanceMm;
    return {m_scene.project(view.pointOnRay(offsetMm, startMm)),
            m_scene.project(view.pointOnRay(offsetMm, clearanceMm))};
}

void SceneAnnotations::drawBeam() const {
    const ImagePlane& layout = m_projection->layout;
    const CircularGeometry& geometry = asProjection(m_projection->request)->circular();
    // No row of a free view lies in the slice, so its middle one is drawn.
    const Vec3 level = geometry.freeView
                           ? Vec3()
                           : geometry.offsetInSlice(*m_view, 0, sliceCenterMm(m_session.scan(), m_session.volume()));
    const auto edge = [](const ImageAxis& axis, double side) {
        return axis.mmAt(side < 0 ? -0.5 : static_cast<double>(axis.count) - 0.5) * axis.direction;
    };
    const QColor& color = m_annotator.colors().ray;
    const QLineF left = rayTo(*m_view, level + edge(layout.columns, -1));
    const QLineF right = rayTo(*m_view, level + edge(layout.columns, 1));
    const bool isCone = m_view->beam == BeamKind::Cone;
    m_annotator.polygon(QPolygonF({left.p1(), left.p2(), right.p2(), right.p1()}), faded(color, isCone ? 0 : 0.7F),
                        faded(color, 0.1F));
    for (int corner = 0; isCone && corner < 4; ++corner) {
        m_annotator.line(
            rayTo(*m_view, edge(layout.columns, bothWays.at(corner % 2)) + edge(layout.rows, bothWays.at(corner / 2))),
            faded(color, 0.6F));
    }
    if (m_view->sourceDepthMm() >= -m_scene.sourceRoomMm() * 1.001) {
        m_annotator.dot(left.p1(), color);
    }
}

void SceneAnnotations::drawRays() const {
    const Vec3& first = m_projection->layout.rows.direction;
    const Vec3& second = m_projection->layout.columns.direction;
    const auto spread = [&](const Vec3& direction) {
        const Vec3& half = m_scene.halfExtentMm();
        return 0.6 * std::hypot(direction.x * half.x, direction.y * half.y, direction.z * half.z) * direction;
    };
    const double clearanceMm = m_scene.clearanceMm(m_ray);
    const double lengthMm = 0.25 * std::sqrt(dot(m_scene.halfExtentMm(), m_scene.halfExtentMm()));
    for (const double row : {-1, 0, 1}) {
        for (const double column : {-1, 0, 1}) {
            const Vec3 tip = row * spread(first) + column * spread(second) - 0.85 * clearanceMm * m_ray;
            m_annotator.arrow({m_scene.project(tip - lengthMm * m_ray), m_scene.project(tip)},
                              faded(m_annotator.colors().ray, 0.9F), 1.3);
        }
    }
}

void SceneAnnotations::drawAxes(const QPointF& origin) const {
    const auto& orientation = m_session.volume().orientation();
    for (const Axis axis : allAxes) {
        const QPointF step = (m_scene.project(unitVector(axis)) - m_scene.project({})) / m_scene.pixelsPerMm();
        const double length = std::hypot(step.x(), step.y());
        if (length < 0.25) {
            continue;
        }
        QString name = axisText(axis);
        if (orientation) {
            name += "·" + QString::fromStdString(directionLetters(snapped(*orientation)[axis]));
        }
        m_annotator.line({origin, origin + step * 18}, m_annotator.colors().faint, 1.2);
        m_annotator.text(origin + step * (18 + 12 / length), Qt::AlignCenter, name, m_annotator.colors().faint);
    }
}

} // namespace raysum
