#pragma once

#include "io/ImageReader.h"

#include <QString>

namespace raysum {

/// How many mm a unit such as "um" or "Angstrom" is. No unit at all counts as mm.
std::optional<double> millimetresPer(const QString& unit);

/// The size of a stated spacing; none for 0, NaN and whatever else is no length.
std::optional<double> knownSpacing(double spacing);

/// Rounds as ITK and NumPy do, unlike length(), so that a spacing is the same double as theirs.
double stepLength(const Vec3& step);

/// Unit vectors at right angles: along `row`, then as near to `column` as can be, then their cross product.
/// None if the two span no plane.
std::optional<Orientation> sliceFrame(const Vec3& row, const Vec3& column);

/// A point's coordinates along the axes of `frame`.
Vec3 inFrame(const Orientation& frame, const Vec3& point);

/// Records the cosine of the angle between rows and columns, once `header` has the spacing along each.
void setRowShear(ImageInfo& header, double cosine);

/// Whether a coordinate lies near enough for the gaps between slices to be lengths. The bound is far beyond any
/// scanner.
bool isCoordinate(double valueMm);

/// Records the centre of the first voxel and the directions, of any length, in which the axes run. They stay as they
/// are even if they are sheared. Numbers that span no grid leave the position unknown.
void setPosition(ImageInfo& header, const Vec3& originMm, const PerAxis<Vec3>& directions = identityOrientation);

/// The same once `header` has the spacing, for a format whose sheared axes are resampled. If `patient` is set, the
/// world is DICOM's patient space.
void setAxisDirections(ImageInfo& header, const PerAxis<Vec3>& directions, const std::optional<Vec3>& originMm,
                       bool patient);

} // namespace raysum
