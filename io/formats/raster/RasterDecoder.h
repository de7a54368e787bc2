#pragma once

#include "io/FormatRegistry.h"
#include "io/formats/raster/Transparency.h"

namespace raysum::raster {

struct RasterInfo {
    std::int64_t width = 0;
    std::int64_t height = 0;
    ScalarType type = ScalarType::UInt8;
    bool color = false;
    bool animated = false;
    bool hasAlpha = false;

    bool operator==(const RasterInfo&) const = default;
};

/// A raster file format. Its functions throw Error, and any number of threads may call them.
struct RasterDecoder {
    bool (*recognises)(std::string_view start);

    /// Needs only the header, which `start` must hold.
    RasterInfo (*inspect)(std::string_view start, std::int64_t fileBytes);

    /// Fills `voxels`, which fits what inspect() has found, with grey values, one colour or luminance.
    void (*decode)(std::string_view file, Background background, std::optional<int> color, std::span<std::byte> voxels);

    /// For a file that has alpha.
    Transparency (*measure)(std::string_view file) = nullptr;
};

RasterDecoder bmpDecoder();
RasterDecoder jpegDecoder();
RasterDecoder pngDecoder();

/// Reads only the header of a PNG, JPEG or BMP file.
std::unique_ptr<ImageReader> openPicture(const Path& path, Background background);

/// Decodes such a file if it has alpha.
Transparency measureTransparency(const Path& path);

} // namespace raysum::raster
