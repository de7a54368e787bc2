#pragma once

#include "core/image/Array.h"

namespace raysum {

/// Fills `row` with an array's values from index `first` on. Those that are not finite become `missing`.
void readValues(const Array& values, std::int64_t first, std::span<double> row, double missing);

} // namespace raysum
