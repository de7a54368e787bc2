#pragma once

#include <cstdint>

namespace raysum {

/// How the values that fall in one voxel are combined.
enum class Aggregation : std::uint8_t { Sum, Mean, Max, Min, First, Last, Count };

} // namespace raysum
