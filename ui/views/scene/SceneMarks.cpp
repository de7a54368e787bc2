#include "ui/views/scene/SceneMarks.h"

#include "core/display/Slab.h"
#include "ui/picture/Wording.h"

#include <algorithm>
#include <cmath>

namespace raysum {
namespace {

constexpr std::array bothWays{-1.0, 1.0};

} // namespace

void SceneMarks::drawLayer(bool front) const {
    drawBox(wholeBox(m_session.volume().size()), front, faded(m_annotator.ink().faint, 0.3F));
    if (const auto& box = m_session.options().box) {
        drawBox(*box, front, m_annotator.ink().measure);
    }
    drawSlice(front);
    if (hasSlab(m_session.options())) {
        drawSlab(front);
    }
    if (m_ray != Vec3() && (dot(m_ray, m_scene.forward()) >= 0) == front) {
        if (m_gantry && m_gantry->diverges()) {
            drawBeam();
        } else {
            drawRays();
        }
    }
}

void SceneMarks::drawEdge(const Vec3& from, const Vec3& to, std::initializer_list<Vec3> normals, bool front,
                          const QColor& colour, double width) const {
    if (std::ranges::any_of(normals, [&](const Vec3& normal) { return dot(normal, m_scene.forward()) < 0; }) == front) {
        m_annotator.line({m_scene.project(from), m_scene.project(to)}, colour, width);
    }
}

void SceneMarks::drawBox(const Box& box, bool front, const QColor& colour) const {
    const auto [least, greatest] = cornersMm(m_session.volume(), box);
    const Vec3 half = 0.5 * (greatest - least);
    for (const Axis axis : allAxes) {
        const auto [u, v] = planeAxes(axis);
        const Vec3 along = half[axis] * unitVector(axis);
        for (const double uSign : bothWays) {
            for (const double vSign : bothWays) {
                const Vec3 toU = uSign * half[u] * unitVector(u);
                const Vec3 toV = vSign * half[v] * unitVector(v);
                const Vec3 middle = least + half + toU + toV;
                drawEdge(middle - along, middle + along, {toU, toV}, front, colour, 1);
            }
        }
    }
}

void SceneMarks::drawSlice(bool front) const {
    const Setup& setup = m_session.setup();
    const Vec3 level = sliceCentreMm(setup, m_session.volume());
    const auto [u, v] = planeAxes(setup.about);
    const Vec3 toU = m_scene.halfExtentMm()[u] * unitVector(u);
    const Vec3 toV = m_scene.halfExtentMm()[v] * unitVector(v);
    const QColor& colour = m_annotator.ink().slice;
    if (!front) {
        m_annotator.polygon(m_scene.rectangle(level, toU, toV), Qt::transparent, faded(colour, 0.12F));
    }
    for (const double sign : bothWays) {
        drawEdge(level + sign * toU - toV, level + sign * toU + toV, {sign * toU}, front, colour, 1.2);
        drawEdge(level + sign * toV - toU, level + sign * toV + toU, {sign * toV}, front, colour, 1.2);
    }
}

void SceneMarks::drawSlab(bool front) const {
    const Setup& setup = m_session.setup();
    const Slab slab = slabOf(setup, m_session.volume());
    const Axis upright = setup.axis == setup.about ? planeAxes(setup.about).u : setup.about;
    const Vec3 across = cross(slab.along.direction, unitVector(upright));
    const QColor& colour = m_annotator.ink().slab;
    for (const double depthMm : {slab.mm.low, slab.mm.high}) {
        const Vec3 middle = depthMm * slab.along.direction;
        if (const auto chord = chordMm(m_session.volume(), middle, across)) {
            const QPolygonF face = m_scene.rectangle(middle + chord->middle() * across, chord->width() / 2 * across,
                                                     m_scene.halfExtentMm()[upright] * unitVector(upright));
            m_annotator.polygon(face, faded(colour, front ? 0.45F : 0.8F), faded(colour, front ? 0 : 0.09F));
        }
    }
}

void SceneMarks::drawPicks() const {
    const Options& options = m_session.options();
    const Setup& setup = m_session.setup();
    if (options.rayMm) {
        const Gantry gantry{setup.about, setup.angleDeg, setup.beam};
        m_annotator.arrow(rayTo(gantry, gantry.shadowAt(*options.rayMm, sliceCentreMm(setup, m_session.volume()))),
                          m_annotator.ink().ray, 2);
    }
    if (options.point) {
        const Vec3 pointMm = positionMm(m_session.volume(), *options.point);
        if (m_ray != Vec3()) {
            const QPointF shadow =
                m_gantry ? rayTo(*m_gantry, m_gantry->shadowOf(pointMm)).p2()
                         : m_scene.project(pointMm + (m_scene.clearanceMm(m_ray) - dot(pointMm, m_ray)) * m_ray);
            m_annotator.line({m_scene.project(pointMm), shadow}, faded(m_annotator.ink().point, 0.8F), 1, Qt::DashLine);
        }
        m_annotator.ring(m_scene.project(pointMm), m_annotator.ink().point);
    }
}

QLineF SceneMarks::rayTo(const Gantry& gantry, const Vec3& shadow) const {
    const double clearanceMm = m_scene.clearanceMm(depthDirection(gantry.about, gantry.angleDeg));
    const double startMm = gantry.diverges() ? std::max(gantry.sourceDepthMm(), -m_scene.sourceRoomMm()) : -clearanceMm;
    return {m_scene.project(gantry.onRay(shadow, startMm)), m_scene.project(gantry.onRay(shadow, clearanceMm))};
}

void SceneMarks::drawBeam() const {
    const PictureLayout& layout = m_projection->layout;
    const Vec3 level = m_gantry->shadowAt(0, sliceCentreMm(m_session.setup(), m_session.volume()));
    const auto edge = [](const PictureAxis& axis, double side) {
        return axis.mmAt(side < 0 ? -0.5 : static_cast<double>(axis.count) - 0.5) * axis.direction;
    };
    const QColor& colour = m_annotator.ink().ray;
    const QLineF left = rayTo(*m_gantry, level + edge(layout.columns, -1));
    const QLineF right = rayTo(*m_gantry, level + edge(layout.columns, 1));
    const bool isCone = m_gantry->beam.kind == BeamKind::Cone;
    m_annotator.polygon(QPolygonF({left.p1(), left.p2(), right.p2(), right.p1()}), faded(colour, isCone ? 0 : 0.7F),
                        faded(colour, 0.1F));
    for (int corner = 0; isCone && corner < 4; ++corner) {
        m_annotator.line(rayTo(*m_gantry, edge(layout.columns, bothWays.at(corner % 2)) +
                                              edge(layout.rows, bothWays.at(corner / 2))),
                         faded(colour, 0.6F));
    }
    if (m_gantry->sourceDepthMm() >= -m_scene.sourceRoomMm() * 1.001) {
        m_annotator.dot(left.p1(), colour);
    }
}

void SceneMarks::drawRays() const {
    const Axis about = m_session.setup().about;
    const Vec3 first = unitVector(m_ray[about] != 0 ? planeAxes(about).u : about);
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
                              faded(m_annotator.ink().ray, 0.9F), 1.3);
        }
    }
}

void SceneMarks::drawAxes(const QPointF& origin) const {
    const auto& orientation = m_session.volume().orientation;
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
        m_annotator.line({origin, origin + step * 18}, m_annotator.ink().faint, 1.2);
        m_annotator.text(origin + step * (18 + 12 / length), Qt::AlignCenter, name, m_annotator.ink().faint);
    }
}

} // namespace raysum
