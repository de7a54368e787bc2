#pragma once

#include "core/image/ScalarType.h"

#include <optional>
#include <span>
#include <string>

namespace raysum::raster {

/// What transparent pixels lie on. With None, alpha is passed over.
enum class Background : std::uint8_t { None, Black, White };

/// Sums over the pixels of pictures with alpha.
struct Transparency {
    std::int64_t transparentCount = 0; ///< Pixels that are not wholly opaque.
    double opacity = 0;                ///< Alpha, from 0 to 1.
    double light = 0;                  ///< Alpha times luminance, from 0 to 1.

    [[nodiscard]] Transparency operator+(const Transparency& other) const;

    /// The one that differs more from what is visible.
    [[nodiscard]] Background background() const;

    [[nodiscard]] std::optional<std::string> warning() const;
};

/// Grey or RGB of 8 or 16 bits, in this machine's byte order. Of two or four channels, the last is alpha.
struct Pixels {
    std::span<const std::byte> samples;
    ScalarType type = ScalarType::UInt8;
    int channels = 1;
};

Transparency transparencyOf(const Pixels& pixels);

/// Blends `voxels`, which hold the luminance or one colour of `pixels`, with the background.
void layOn(Background background, const Pixels& pixels, std::span<std::byte> voxels);

} // namespace raysum::raster
