#pragma once

#include "ui/model/Session.h"

/// Changes of the view state that more than one control makes, and that touch more than one setting.
namespace raysum::edit {

// A slab keeps its thickness when the direction changes.
void lookAlong(Session& session, Axis axis);
void lookFrom(Session& session, AnatomicalDirection side);
/// Keeps a free view's elevation. A C-arm's angle runs towards LAO.
void turnTo(Session& session, double angleDeg);
/// The session's slab turns with the rays, whatever the orbit's own depth is.
void turnTo(Session& session, const Orbit& orbit);
/// Leaves an axis for the angle that the sinogram marks.
void lookAtAngle(Session& session);
void turnAbout(Session& session, Axis rotationAxis);

/// A fan or a cone turns the rays to an angle, and a fan brings them back to the sinogram's plane.
void setBeam(Session& session, BeamKind kind);

/// A median turns the rays to the nearest axis.
void setMode(Session& session, ProjectionMode mode);

/// Clamps the index to the volume. A slab along the slices' own axis moves with it.
void goToSlice(Session& session, std::int64_t slice);

/// In mm from the volume's centre, as in slabOf().
void setSlab(Session& session, const std::optional<Interval>& mm);

/// Moves the slab by so many voxels away from the viewer, as far as the volume reaches. Without a slab, or with one
/// that lies flat in the slice, it steps through the slices.
void page(Session& session, int steps);

/// Marks a point, kept inside the volume, and goes to its slice.
void pickPoint(Session& session, const Vec3& positionMm);
/// Turns to a ray of the sinogram, and so back to its plane.
void pickRay(Session& session, double angleDeg, double detectorMm);
void clearMarks(Session& session);

/// Spans two points of the slice. Across the slices the box stays as it was, or takes them all.
void drawBox(Session& session, const Vec3& fromMm, const Vec3& toMm);

} // namespace raysum::edit
