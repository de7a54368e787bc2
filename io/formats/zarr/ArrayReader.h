#pragma once

#include "io/ImageReader.h"
#include "io/formats/zarr/ArrayLayout.h"

namespace raysum::zarr {

/// What an array's dimensions stand for, by their indices.
struct Dimensions {
    PerAxis<std::optional<std::size_t>> space; ///< None for z in a single slice.
    std::vector<std::size_t> frames;           ///< The fastest first.
    std::optional<std::size_t> color;          ///< Starts with red, green and blue.

    [[nodiscard]] Size3 alongAxes(const Shape& sizes, std::int64_t withoutDimension = 1) const;
};

/// Adds the size, the type and the frame count to `header`. Throws Error for sizes past the limits.
std::unique_ptr<ImageReader> openArray(ImageInfo header, ArrayLayout layout, Dimensions dimensions);

} // namespace raysum::zarr
