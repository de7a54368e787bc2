#pragma once

#include <QString>

#include <cstdint>
#include <optional>
#include <string_view>

namespace raysum::points {

enum class Role : std::uint8_t {
    X,
    Y,
    Z,
    Value,
    Weight, ///< Such as "intensity": the value, unless a column is named so.
    Label,  ///< Such as "id": never the value.
    Unknown
};

struct ColumnName {
    Role role = Role::Unknown;
    std::optional<double> unitMm;
};

/// In lower case, with single spaces in place of all punctuation.
QString wordsOf(const QString& text);

/// Understands "x", "X [nm]", "Position X", "posX", "x_um" and the like.
ColumnName columnName(std::string_view text);

/// The length of a unit such as "nm" or "[µm]".
std::optional<double> unitMmOf(std::string_view text);

} // namespace raysum::points
