#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace raysum::points {

enum class AngleUnit : std::uint8_t { Degrees, Radians };

/// Whether a column is named as the angle: "angle", "Tilt angle (deg)", "theta_rad" and the like, but not "angle step".
bool namesAngle(std::string_view text);

/// Whether a column is named as one that tells the rows apart, such as "index" or "image". So is one without a name.
bool namesRows(std::string_view text);

/// Whether a field marks its row as a total, a mean or the like.
bool namesSummary(std::string_view text);

/// The unit that the text is, such as "rad" or "[°]".
std::optional<AngleUnit> angleUnitNamed(std::string_view text);

/// The unit that a column's name, a title or a comment states. Throws Error for a unit that is neither of the two, and
/// for a text that mentions radians without stating them as the unit.
std::optional<AngleUnit> angleUnitStatedIn(std::string_view text);

} // namespace raysum::points
