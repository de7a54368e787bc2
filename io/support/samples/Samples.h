#pragma once

#include "core/image/ScalarType.h"

#include <bit>
#include <optional>
#include <span>

namespace raysum {

/// How a file stores one number.
struct SampleType {
    enum class Kind : std::uint8_t { Unsigned, Signed, Float };

    Kind kind = Kind::Unsigned;
    int bytes = 1; ///< 1, 2, 4 or 8; for floats 4 or 8.

    /// The same type, except that 64-bit integers become Float64.
    [[nodiscard]] ScalarType voxelType() const;

    bool operator==(const SampleType&) const = default;
};

/// Turns stored samples into voxels of type.voxelType(), in place.
void decodeSamples(std::span<std::byte> samples, SampleType type, std::endian order);

/// Where components lie: `step` values apart within a pixel, and `pixelStep` apart from one pixel to the next.
struct Components {
    std::int64_t step = 1;
    std::int64_t pixelStep = 1;
};

/// Copies one component of each pixel.
void copyComponent(const std::byte* pixels, ScalarType type, Components layout, std::int64_t component,
                   std::span<std::byte> voxels);

/// Weighs the first three components as red, green and blue (ITU-R BT.601). Integers are rounded.
void copyLuminance(const std::byte* pixels, ScalarType type, Components layout, std::span<std::byte> voxels);

/// One component, or without `color` the luminance of the first three.
void copyColor(const std::byte* pixels, ScalarType type, Components layout, std::optional<int> color,
               std::span<std::byte> voxels);

inline constexpr const char* luminanceNote = "colour was converted to luminance";

} // namespace raysum
