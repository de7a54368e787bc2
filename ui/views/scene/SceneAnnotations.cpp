#include "ui/views/scene/SceneAnnotations.h"

#include "operations/scan/Slab.h"
#include "ui/display/Formatting.h"

#include <algorithm>
#include <cmath>

namespace raysum {
namespace {

constexpr std::array bothWays{-1.0, 1.0};

} // namespace

void SceneAnnotations::drawLayer(bool front) const {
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
    const ResolvedScan& scan = m_session.scan();
    const Slab slab = slabOf(scan, m_session.volume());
    const Axis upright = scan.axis == scan.rotationAxis ? planeAxes(scan.rotationAxis).u : scan.rotationAxis;
    const Vec3 across = cross(slab.along.direction, unitVector(upright));
    const QColor& color = m_annotator.colors().slab;
    for (const double depthMm : {slab.mm.low, slab.mm.high}) {
        const Vec3 middle = depthMm * slab.along.direction;
        if (const auto chord = chordMm(m_session.geometry(), middle, across)) {
            const QPolygonF face = m_scene.rectangle(middle + chord->middle() * across, chord->width() / 2 * across,
                                                     m_scene.halfExtentMm()[upright] * unitVector(upright));
            m_annotator.polygon(face, faded(color, front ? 0.45F : 0.8F), faded(color, front ? 0 : 0.09F));
        }
    }
}

void SceneAnnotations::drawCursor() const {
    const ViewerState& state = m_session.state();
    const ResolvedScan& scan = m_session.scan();
    if (state.cursor.rayMm) {
        const ViewGeometry view = m_session.view();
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
    const Vec3 level = asProjection(m_projection->request)
                           ->circular()
                           .offsetInSlice(*m_view, 0, sliceCenterMm(m_session.scan(), m_session.volume()));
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
    const Axis rotationAxis = m_session.scan().rotationAxis;
    const Vec3 first = unitVector(m_ray[rotationAxis] != 0 ? planeAxes(rotationAxis).u : rotationAxis);
    const Vec3 second = cross(m_ray, first);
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
