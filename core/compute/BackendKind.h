#pragma once

#include <cstdint>

namespace raysum {

enum class BackendKind : std::uint8_t { Auto, Cuda, Cpu };

} // namespace raysum
