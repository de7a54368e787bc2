#pragma once

#include <cstdint>

namespace raysum {

/// 0xAARRGGBB, as QRgb. Layers' colours are opaque.
using Rgb = std::uint32_t;

} // namespace raysum
