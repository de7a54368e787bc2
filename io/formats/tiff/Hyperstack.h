#pragma once

// How a TIFF file says which of its images are channels and time points.

#include "io/ImageWriter.h"

namespace raysum {

/// The two private tags in which ImageJ keeps the channels' colours and the images' labels.
struct ImageJTags {
    static constexpr std::uint16_t byteCountsTag = 50838;
    static constexpr std::uint16_t metadataTag = 50839;

    std::string byteCounts; ///< 32-bit numbers. Both are in this machine's byte order, and empty for no tags.
    std::string metadata;
};

/// ImageJ's hyperstacks have the channels of a slice side by side, so whole volumes of each need OME-XML.
bool needsOmeXml(const Size3& frameSize, const FrameDimensions& frames);

std::string omeXmlDescription(const Size3& frameSize, ScalarType type, const ImageMetadata& metadata);

/// The lines of ImageJ's description that count the images.
std::string imageJCounts(std::int64_t sliceCount, const FrameDimensions& frames);

/// For frames of one slice.
ImageJTags imageJTags(const FrameDimensions& frames);

} // namespace raysum
