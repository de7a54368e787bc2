#pragma once

#include "io/ImageReader.h"

#include <QString>

namespace raysum {

/// How many mm a unit such as "um" or "Angstrom" is. No unit at all counts as mm.
std::optional<double> millimetresPer(const QString& unit);

/// The size of a stated spacing; none for 0, NaN and whatever else is no length.
std::optional<double> knownSpacing(double spacing);

double length(const Vec3& vector);

/// Unit vectors at right angles: along `row`, then as near to `column` as can be, then their cross product.
/// None if the two span no plane.
std::optional<Orientation> sliceFrame(const Vec3& row, const Vec3& column);

/// A point's coordinates along the axes of `frame`.
Vec3 inFrame(const Orientation& frame, const Vec3& point);

/// Records the cosine of the angle between rows and columns, once `header` has the spacing along each.
void setRowShear(ImageInfo& header, double cosine);

/// Records the directions, of any length, in which a file's axes run, once `header` has their spacing.
/// If `patient` is set they are in DICOM's patient space.
void setAxisDirections(ImageInfo& header, const PerAxis<Vec3>& directions, bool patient);

} // namespace raysum
