#pragma once

#include "core/projection/ProjectionRequest.h"

namespace raysum {

/// The size and the spacing of a request's result, with x along its last dimension. An angle has no spacing.
/// It has no position in the world.
ImageGeometry resultGeometry(const ImageGeometry& volume, const ProjectionRequest& request);

/// A projection as a volume one voxel thick, in its place in the world. Along an axis it fills the slab. At an angle it
/// is one pitch thick and lies in the plane through the isocentre, at the scale that things have there.
ImageGeometry projectionInWorld(const ImageGeometry& volume, const ProjectionRequest& request);

} // namespace raysum
