#pragma once

#include "ui/model/Session.h"

/// Changes of the view state that more than one control makes, and that touch more than one setting.
namespace raysum::edit {

// A slab keeps its thickness when the direction changes.
void lookAlong(Session& session, Axis axis);
void lookFrom(Session& session, AnatomicalDirection side);
void turnTo(Session& session, double angleDeg);
void turnAbout(Session& session, Axis rotationAxis);

/// Stops the sweep, and turns to the same angle between 0 and 360.
void setAngleInteractively(Session& session, double angleDeg);

/// A fan or a cone turns the rays to an angle.
void setBeam(Session& session, BeamKind kind);

/// A median turns the rays to the nearest axis.
void setMode(Session& session, ProjectionMode mode);

/// Clamps the index to the volume. A slab along the slices' own axis moves with it.
void goToSlice(Session& session, std::int64_t slice);

/// In mm from the volume's centre, as in slabOf().
void setSlab(Session& session, const std::optional<Interval>& mm);

/// Marks a point, kept inside the volume, and goes to its slice.
void pickPoint(Session& session, const Vec3& positionMm);
/// Marks the greatest selected voxel on the ray through a point, or for a minimum the least.
void pickExtremeVoxel(Session& session, const AxisProjectionRequest& request, const Vec3& positionMm);
void pickRay(Session& session, double angleDeg, double detectorMm);
void clearMarks(Session& session);

/// Spans two points of the slice. Across the slices the box stays as it was, or takes them all.
void drawBox(Session& session, const Vec3& fromMm, const Vec3& toMm);

void setPresenting(Session& session, bool presenting);
void toggleMaximized(Session& session);
void zoomCamera(Session& session, double factor);
void changeDisplay(Session& session, ViewName view, const std::function<void(DisplaySettings&)>& change);
void setWindow(Session& session, ViewName view, const Interval& window);

} // namespace raysum::edit
