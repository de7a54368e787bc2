#pragma once

#include "io/support/bytes/Files.h"
#include "io/support/samples/Samples.h"

#include <vector>

namespace raysum::dicom {

/// How a file stores the pixels of each of its images.
struct PixelFormat {
    std::int64_t columns = 0;
    std::int64_t rows = 0;
    SampleType sample;
    bool singleBits = false; ///< Eight pixels share a byte. `sample` is what they become.
    int bitsStored = 0;
    int highBit = 0;
    int samplesPerPixel = 1;
    bool planar = false;
    std::string photometric;
    std::vector<std::uint16_t> palette; ///< Where stored values are indices, as readPalette() gives it.
    std::string transferSyntax;
    std::endian order = std::endian::little;

    /// Of one uncompressed image.
    [[nodiscard]] std::int64_t storedBits() const;

    [[nodiscard]] bool isColor() const { return samplesPerPixel > 1 || !palette.empty(); }
};

struct ByteRange {
    std::int64_t offset = 0;
    std::int64_t count = 0;
    int firstBit = 0; ///< Images of single bits may start within a byte.
};

/// The pixels of a file's images.
struct PixelData {
    Path path;
    PixelFormat format;
    bool gzipped = false; ///< The whole file. Offsets count in what it unpacks to.
    bool compressed = false;
    std::vector<std::vector<ByteRange>> fragments; ///< For each image.
    std::string held; ///< Pixels that cannot be reached in the file. The fragments then lie here.
};

/// Divides uncompressed bytes among the images. Throws Error if they are too few.
void locatePlainImages(PixelData& pixels, ByteRange stored, std::int64_t imageCount);

/// Walks the fragments of compressed images in the rest of the file. Throws Error if any is truncated or missing.
void locateCompressedImages(PixelData& pixels, std::istream& file, ByteRange stored, std::int64_t imageCount);

/// Fills `voxels` with one image's stored values, or with one of its colours or their luminance. May run on several
/// threads.
void decodeImage(const PixelData& pixels, std::size_t image, std::optional<int> color, std::span<std::byte> voxels);

} // namespace raysum::dicom
