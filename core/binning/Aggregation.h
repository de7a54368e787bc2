#pragma once

#include <cstdint>

namespace raysum {

/// What a voxel gets that several values are sent to.
enum class Aggregation : std::uint8_t { Sum, Mean, Max, Min, First, Last, Count };

} // namespace raysum
