#pragma once

// The automatic contrast of pictures that plain percentiles do not suit.

#include "core/compute/Image.h"
#include "core/image/Box.h"

#include <optional>
#include <span>

namespace raysum {

/// With air in a CT's window, all soft tissue would be one gray.
inline constexpr double belowFatHounsfield = -300;

/// The nearest rank. Reorders the values, of which there must be one.
double percentile(std::span<float> values, double fraction);

/// The transmissions of the rays that cross the body, for a logarithmic scale. None where nothing absorbs, or nearly
/// all rays are alike.
std::optional<Interval> radiographWindow(std::span<const float> transmissions);

/// The share of the body that is lung in a MIP in Hounsfield units: darker than fat, and inside a wall of tissue.
double lungShareOf(const DisplayBuffer& mip);

/// Moves a CT's window to a lung window as that share grows, so that paging a slab into the lungs makes no jump.
Interval widenedForLung(const Interval& window, double lungShare);

} // namespace raysum
