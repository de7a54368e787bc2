#pragma once

#include <optional>
#include <string>

namespace raysum {

// Numbers as files and command lines hold them: with a decimal point, whatever the locale.

/// Nothing may stand before or after the number. "nan" and "inf" count as numbers.
std::optional<double> parseNumber(std::string_view text);
std::optional<double> parseFiniteNumber(std::string_view text);

/// The shortest text that parses to the same number; whole numbers have no exponent.
std::string formatNumber(double value);

/// Rounds to a thousandth of `scale` or finer, so that a number from the mouse is short when it is written out.
double roundedFor(double value, double scale);

inline double toTenths(double value) {
    return roundedFor(value, 100);
}

} // namespace raysum
