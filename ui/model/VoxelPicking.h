#pragma once

#include "ui/model/Session.h"

namespace raysum::edit {

/// Marks the greatest selected voxel on the ray through a point, or for a minimum the least.
void pickExtremeVoxel(Session& session, const AxisProjectionRequest& request, const Vec3& positionMm);
/// The same for the ray of a view at an angle that ends at a detector offset.
void pickExtremeVoxel(Session& session, const RayProjectionRequest& request, const Vec3& offsetMm);

} // namespace raysum::edit
