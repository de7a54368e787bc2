#pragma once

#include "core/image/ImageGeometry.h"

#include <string>

namespace raysum {

/// A side of the patient.
enum class AnatomicalDirection : std::uint8_t { Anterior, Posterior, Left, Right, Superior, Inferior };

/// The unit vector, in patient space, that looks at the patient from that side.
Vec3 lookingFrom(AnatomicalDirection side);

/// The orientation with each storage axis snapped to its own patient axis.
Orientation snapped(const Orientation& orientation);

Vec3 toPatient(const Orientation& orientation, const Vec3& storage);

/// The storage axis, with its sign, that lies nearest to a patient axis.
Vec3 toStorage(const Orientation& orientation, const Vec3& patient);

Axis dominantAxis(const Vec3& direction);

/// The storage axis that points towards or away from a side.
Axis axisFacing(const Orientation& orientation, AnatomicalDirection side);

/// The side from which radiologists look along a storage axis: the front, the left or the feet.
AnatomicalDirection customarySide(const Orientation& orientation, Axis axis);

/// "axial", "coronal" or "sagittal", for the planes across a storage axis.
std::string_view planeName(const Orientation& orientation, Axis across);

/// Such as "L", or "LP" for an oblique direction in patient space.
std::string directionLetters(const Vec3& patient);

/// Where each storage axis points, such as "LPS".
std::string axisCodes(const Orientation& orientation);

} // namespace raysum
