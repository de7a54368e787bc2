#pragma once

#include <cstdint>

namespace raysum {

enum class FilterType : std::uint8_t { Ramp, SheppLogan, Hann, None };

} // namespace raysum
