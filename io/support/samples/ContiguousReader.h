#pragma once

#include "io/ImageReader.h"
#include "io/support/bytes/DataFiles.h"
#include "io/support/samples/Samples.h"

namespace raysum {

enum class Encoding : std::uint8_t { Raw, Deflate, Bzip2, Text };

/// Samples stored one after another, as most formats have them.
/// From fastest to slowest the axes are: components, x, y, inner frames, z, outer frames.
struct ContiguousLayout {
    SampleType sample;
    std::endian order = std::endian::little;
    std::int64_t components = 1;
    bool color = false; ///< The components are red, green, blue and perhaps alpha. Otherwise they are frames.
    std::int64_t innerFrames = 1;
    std::int64_t outerFrames = 1;

    std::vector<DataFile> files; ///< Each holds an equal share.
    Encoding encoding = Encoding::Raw;
    std::int64_t decodedOffset = 0; ///< Bytes to pass over in each file after decoding it.
};

/// The product of two of a header's sizes. Throws Error unless both are positive and the product is believable.
std::int64_t sizeProduct(std::int64_t a, std::int64_t b);

/// Adds the type and the frame count to `header`. Throws Error if the files are too small for what it announces.
std::unique_ptr<ImageReader> openContiguous(ImageInfo header, ContiguousLayout layout);

} // namespace raysum
