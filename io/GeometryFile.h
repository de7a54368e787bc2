#pragma once

#include "core/geometry/ProjectionGeometry.h"

#include <string>

namespace raysum {

// A view is a line of twelve numbers in world mm, in the order of ASTRA's cone_vec: the source or the rays' direction,
// the detector's centre, and its steps from bin to bin and from row to row.

/// The views in world coordinates. Throws Error, which names the line that cannot be read or describes no view.
std::vector<ViewGeometry> readGeometryFile(const std::string& path, BeamKind beam);

/// `view` is in world coordinates, and no fan.
void writeGeometryFile(const std::string& path, const ViewGeometry& view);

} // namespace raysum
