#pragma once

#include "io/FormatRegistry.h"
#include "io/formats/raster/Transparency.h"

namespace raysum::raster {

/// What the slices of one volume have in common.
struct SliceKind {
    bool tiff = false;
    Size3 size;
    ScalarType type = ScalarType::UInt8;
    int frameCount = 1;
    bool color = false;

    bool operator==(const SliceKind&) const = default;
};

SliceKind kindOf(const ImageInfo& header, bool tiff);

/// Opens one file of a folder.
std::unique_ptr<ImageReader> openRaster(const Path& path, bool tiff, Background background = Background::None);

/// A file of a folder, after a look at its header.
struct Entry {
    Path path;
    QString pattern;               ///< The name without its numbers.
    std::optional<SliceKind> kind; ///< None for a file that is not an image, or a damaged one.
    std::string error;
};

bool hasRasterName(const Path& path);

std::vector<Entry> scanFiles(const std::vector<Path>& paths, const Progress& progress);

/// The images of one volume.
struct SliceSet {
    std::vector<Entry> files; ///< Frame after frame.
    std::int64_t depth = 1;   ///< How many slices a frame has.
    std::optional<Path> afterGap;
    std::int64_t channelCount = 1; ///< That the names count. They run fastest.
};

/// The set with the most files comes first.
/// A set's images are of one kind, and where half of those are numbered, they share a name too.
std::vector<SliceSet> findSeries(const std::vector<Entry>& entries);

} // namespace raysum::raster
