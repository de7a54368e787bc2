#pragma once

#include "core/geometry/ProjectionGeometry.h"
#include "core/image/ImageGeometry.h"

namespace raysum {

ViewGeometry viewInWorld(const ViewGeometry& inVolume, const ImageGeometry& volume);
ViewGeometry viewInVolume(const ViewGeometry& inWorld, const ImageGeometry& volume);

/// Views in world coordinates, as a request takes them.
ProjectionGeometry geometryInVolume(ProjectionGeometry inWorld, const ImageGeometry& volume);

} // namespace raysum
