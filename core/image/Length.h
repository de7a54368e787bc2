#pragma once

namespace raysum {

/// Whether a size or a distance is one that Raysum computes with. Beyond these, products of lengths leave the range of
/// float.
constexpr bool isLength(double valueMm) {
    return valueMm >= 1e-12 && valueMm <= 1e12;
}

} // namespace raysum
