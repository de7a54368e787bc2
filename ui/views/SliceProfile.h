#pragma once

#include "core/geometry/CircularGeometry.h"
#include "ui/views/AnnotationPainter.h"

namespace raysum {

/// How far the ellipse that just fits a slice reaches in a direction.
double reachMm(const ImagePlane& layout, const Vec3& direction);

/// The room around a fitted slice, in which arrows and profiles are drawn.
double marginMm(const Viewport& viewport);

/// Plots one row of a detector where its rays leave the slice. `heights` are spread evenly over its columns, and 1
/// fills the margin.
void drawSliceProfile(const AnnotationPainter& annotator, const Viewport& viewport, const ViewGeometry& view,
                      const Detector& detector, std::span<const double> heights);

} // namespace raysum
