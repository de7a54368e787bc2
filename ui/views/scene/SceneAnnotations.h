#pragma once

#include "ui/model/Session.h"
#include "ui/views/AnnotationPainter.h"
#include "ui/views/scene/Scene.h"

namespace raysum {

/// The line drawing of the 3D view, in two layers: the rendered volume goes between them.
class SceneAnnotations {
public:
    /// Without a `projection` and its `rayDirection`, no rays are drawn.
    SceneAnnotations(const AnnotationPainter& annotator, const Scene& scene, const Session& session,
                     const Vec3& rayDirection, const DisplayImage* projection)
        : m_annotator(annotator), m_scene(scene), m_session(session), m_ray(rayDirection), m_projection(projection),
          m_view(projection != nullptr ? drawnView(*projection) : std::nullopt) {}

    void drawBehindVolume() const { drawPass(false); }
    void drawBeforeVolume() const {
        drawPass(true);
        drawCursor();
    }

    /// Three short lines that name the axes.
    void drawAxes(const QPointF& origin) const;

private:
    void drawPass(bool front) const;
    void drawBox(const Box& box, bool front, const QColor& color) const;
    void drawSlice(bool front) const;
    void drawRays() const;
    void drawBeam() const;

    /// As much of a ray as the scene has room for, from the source to the detector.
    [[nodiscard]] QLineF rayTo(const ViewGeometry& view, const Vec3& offsetMm) const;
    void drawSlab(bool front) const;
    void drawCursor() const;

    /// Draws an edge of the volume's box, or a line on it, in the layer where a face with one of `normals` is seen.
    void drawEdge(const Vec3& from, const Vec3& to, std::initializer_list<Vec3> normals, bool front,
                  const QColor& color, double width) const;

    const AnnotationPainter& m_annotator;
    const Scene& m_scene;
    const Session& m_session;
    Vec3 m_ray;
    const DisplayImage* m_projection;
    std::optional<ViewGeometry> m_view;
};

} // namespace raysum
