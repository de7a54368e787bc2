#pragma once

#include "core/image/Box.h"

#include <span>
#include <vector>

namespace raysum {

/// The directions that each angle stands for, in degrees: half the way to each neighbour. Angles that differ by
/// `periodDeg` share theirs. The weights add up to the period, less any wedge that a limited range leaves out.
std::vector<double> angleWeightsDeg(std::span<const double> anglesDeg, int periodDeg = 180);

/// For each angle, whether the range also covers the opposite one.
std::vector<bool> oppositeIsCovered(std::span<const double> anglesDeg);

/// The angles that the views stand for, as the weights over 360 degrees have it. A full turn may start anywhere.
Interval coveredArcDeg(std::span<const double> anglesDeg);

bool isFullTurn(std::span<const double> anglesDeg);

} // namespace raysum
