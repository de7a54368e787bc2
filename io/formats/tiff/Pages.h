#pragma once

#include "core/compute/Progress.h"
#include "core/image/Axis.h"
#include "io/support/bytes/Files.h"
#include "io/support/samples/Samples.h"

#include <compare>

namespace raysum::tiff {

/// What the pages of one stack have in common. The codes are those of the TIFF specification.
struct PageLayout {
    std::int64_t width = 0;
    std::int64_t height = 0;
    std::int64_t depth = 1;
    int bits = 1;
    int sampleFormat = 1;
    int photometric = 1;
    int samples = 1;
    bool planar = false;
    bool endsInAlpha = false;

    /// Whether it is a colour space other than RGB, which libtiff converts to 8-bit RGB.
    [[nodiscard]] bool needsRendering() const;
    [[nodiscard]] bool isColor() const;

    /// How many of a pixel's samples are images in their own right.
    [[nodiscard]] int channels() const;

    /// The type that holds a sample once it is unpacked. Throws Error if there is none.
    [[nodiscard]] SampleType sampleType() const;

    /// Of all samples, unpacked.
    [[nodiscard]] std::int64_t byteCount() const;

    auto operator<=>(const PageLayout&) const = default;
};

class TiffFile;

/// Of the directory that a file is at.
PageLayout layoutOf(const TiffFile& file);

struct Page {
    PageLayout layout;
    std::uint64_t directory = 0;
    bool auxiliary = false; ///< A thumbnail, a level of a pyramid, or a mask.

    /// Where the samples start, if they need no unpacking and lie one after another.
    std::optional<std::int64_t> denseOffset;
    std::endian order = std::endian::little;

    /// Where its strips start, if it is decoded by the directory of another page.
    std::vector<std::uint64_t> stripOffsets;
};

/// Every page of a file. Throws Error if one of them reaches past the end of it.
std::vector<Page> scanPages(const Path& path, const Progress& progress);

/// The tags that say what a page shows.
struct Tags {
    QString description;
    PerAxis<double> resolution; ///< Pixels per unit; 0 where it is not stated.
    std::optional<double> unitMm;
};

/// Those of the first page, unless a directory is given.
Tags readTags(const Path& path, std::optional<std::uint64_t> directory = {});

} // namespace raysum::tiff
