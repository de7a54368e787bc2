#pragma once

#include "io/reading/Files.h"
#include "io/reading/Samples.h"

#include <vector>

namespace raysum::dicom {

/// How a file stores the pixels of each of its images.
struct PixelFormat {
    std::int64_t columns = 0;
    std::int64_t rows = 0;
    SampleType sample;
    int bitsStored = 0;
    int highBit = 0;
    int samplesPerPixel = 1;
    bool planar = false;
    std::string photometric;
    std::string transferSyntax;
    std::endian order = std::endian::little;

    /// Of one uncompressed image.
    [[nodiscard]] std::int64_t storedBytes() const;
};

struct ByteRange {
    std::int64_t offset = 0;
    std::int64_t count = 0;
};

/// The pixels of a file's images.
struct PixelData {
    Path path;
    PixelFormat format;
    bool compressed = false;
    std::vector<std::vector<ByteRange>> fragments; ///< For each image.
    std::string held; ///< Pixels that GDCM had to read along with the header. The fragments then lie here.
};

/// Divides uncompressed bytes among the images. Throws Error if they are too few.
void locatePlainImages(PixelData& pixels, ByteRange stored, std::int64_t imageCount);

/// Walks the fragments of compressed images that start at `offset`. Throws Error if any is cut off or missing.
void locateCompressedImages(PixelData& pixels, std::int64_t offset, std::int64_t imageCount);

/// Fills `voxels` with one image's stored values, or the luminance of its colours. May run on several threads.
void decodeImage(const PixelData& pixels, std::size_t image, std::span<std::byte> voxels);

} // namespace raysum::dicom
