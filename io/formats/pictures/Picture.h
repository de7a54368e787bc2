#pragma once

#include "io/formats/Format.h"

namespace raysum::pictures {

struct PictureInfo {
    std::int64_t width = 0;
    std::int64_t height = 0;
    ValueType type = ValueType::UInt8;
    bool colour = false;
    bool animated = false;

    bool operator==(const PictureInfo&) const = default;
};

/// A kind of file that holds one picture. Its functions throw Error, and any number of threads may call them.
struct Codec {
    bool (*recognises)(std::string_view start);

    /// Needs only the header, which `start` must hold.
    PictureInfo (*inspect)(std::string_view start, std::int64_t fileBytes);

    /// Fills `voxels`, which fits what inspect() has found, with grey values or luminance.
    void (*decode)(std::string_view file, std::span<std::byte> voxels);
};

Codec bmpCodec();
Codec jpegCodec();
Codec pngCodec();

} // namespace raysum::pictures
