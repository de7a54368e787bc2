#pragma once

#include "core/image/Axis.h"

#include <optional>
#include <string>
#include <vector>

namespace raysum::points {

/// How the rows of a point list are to be read, as its first lines show.
struct CsvLayout {
    char separator = ',';
    std::size_t columnCount = 0;
    std::array<std::optional<std::size_t>, 4> columns; ///< Of x, y, z and the value.
    PerAxis<std::optional<double>> unitMm;
    std::string_view header; ///< Lists that were joined repeat it.
    std::string_view rows;   ///< The text from the first row on.
    std::int64_t firstLine = 1;
    std::vector<std::string> warnings;
};

/// Throws Error where there are no points, or their columns are in doubt.
CsvLayout layoutOf(std::string_view text);

} // namespace raysum::points
