#pragma once

#include "core/image/Array.h"

#include <optional>

namespace raysum {

/// How many columns the axis lies from the middle one, in a sinogram [angle, column] of line integrals. None where the
/// sinogram cannot tell. In a fan, `tangentPerColumn` is how the tangent of a ray's angle grows from column to column.
std::optional<double> findCenterOffset(const Array& sinogram, std::span<const double> anglesDeg,
                                       double tangentPerColumn = 0);

/// Whether the second half of the views mirrors the first, as in a full turn, and is not simply equal to it.
bool looksLikeFullTurn(const Array& sinogram);

} // namespace raysum
