#pragma once

#include "core/geometry/CircularGeometry.h"
#include "core/geometry/ImagePlane.h"
#include "operations/display/DisplayImage.h"
#include "operations/scan/ResolvedScan.h"

#include <QPolygonF>
#include <QTransform>

namespace raysum {

/// The 3D view's geometry, in parallel projection. Positions are in mm from the volume's centre, in storage axes.
class Scene {
public:
    Scene(const Volume& volume, const CircularGeometry& projection, const Camera& camera, const QRectF& area);

    [[nodiscard]] QPointF project(const Vec3& positionMm) const;

    /// The rectangle that reaches from `center` by `a` and `b` to either side.
    [[nodiscard]] QPolygonF rectangle(const Vec3& center, const Vec3& a, const Vec3& b) const;

    /// From fractions of a projection's columns and rows to the screen, on the detector behind the volume.
    /// A diverging beam is drawn up to there too, however far away its true detector is.
    [[nodiscard]] QTransform detectorToScreen(const ImagePlane& layout, const Vec3& rayDirection,
                                              const std::optional<ViewGeometry>& view) const;

    /// How far before the volume's centre a beam can be drawn.
    [[nodiscard]] double sourceRoomMm() const { return m_sourceRoomMm; }

    /// From the volume's centre to the detector, and to where the rays' arrows end.
    [[nodiscard]] double clearanceMm(const Vec3& rayDirection) const;

    [[nodiscard]] const Vec3& halfExtentMm() const { return m_halfExtentMm; }
    [[nodiscard]] const Vec3& forward() const { return m_forward; }
    [[nodiscard]] const Vec3& up() const { return m_up; }
    [[nodiscard]] double pixelsPerMm() const { return m_pixelsPerMm; }

    /// True where the file's axes are left-handed in the patient, so that a plain rendering is a mirror image.
    [[nodiscard]] bool isMirrored() const { return dot(cross(m_forward, m_up), m_right) < 0; }

private:
    void aim(const Volume& volume, const Camera& camera);
    [[nodiscard]] QSizeF reachOfDetectorMm() const;

    Axis m_rotationAxis;
    bool m_tilts;
    Vec3 m_halfExtentMm;
    Vec3 m_right;
    Vec3 m_up;
    Vec3 m_forward;
    QPointF m_center;
    double m_sourceRoomMm = 0;
    double m_pixelsPerMm = 1;
};

/// The view of a projection at an angle, as the 3D view draws it. Parallel rays give the same picture either way, so a
/// C-arm's run away from the viewer as all others do, and the detector does not change sides as a view tilts.
std::optional<ViewGeometry> drawnView(const DisplayImage& projection);

} // namespace raysum
