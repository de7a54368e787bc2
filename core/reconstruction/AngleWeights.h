#pragma once

#include <span>
#include <vector>

namespace raysum {

/// The directions that each angle stands for, in degrees: half the way to each neighbour. Views along the same lines
/// share theirs. The weights add up to 180, less any wedge that a limited range leaves out.
std::vector<double> angleWeightsDeg(std::span<const double> anglesDeg);

} // namespace raysum
