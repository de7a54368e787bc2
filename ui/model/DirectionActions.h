#pragma once

#include "ui/model/Session.h"
#include "ui/model/ViewPose.h"

/// The user's turns of the projection. Each stops the sweep.
namespace raysum::edit {

/// A view that comes to lie in the sinogram's plane is no longer a free one, and so takes the fast kernels. Only a
/// C-arm's cone stays as it is, since its picture is not seen from the source. A fan never leaves the plane.
void turnFreely(Session& session, Orbit orbit);

/// In patient terms, a C-arm pose.
void setPose(Session& session, const ViewPose& pose);

// In the terms of poseOf(). Another angle keeps a view in the sinogram's plane, or else at its elevation.
void setAngle(Session& session, double angleDeg);
void turnBy(Session& session, double angleDeg);
void setElevation(Session& session, double elevationDeg);

void returnToPlane(Session& session);

/// Makes the projection show the volume as the 3D view does.
void lookAlongCamera(Session& session);

} // namespace raysum::edit
