#pragma once

#include "io/ImageReader.h"
#include "io/formats/tiff/Pages.h"
#include "io/support/FrameMetadata.h"
#include "io/support/MissingValues.h"

namespace raysum::tiff {

struct Plane {
    Page page;
    std::size_t file = 0;
};

/// How pages of one layout make up a volume.
/// From fastest to slowest the planes run through inner frames, slices and outer frames.
struct TiffStack {
    std::vector<Path> files;
    std::vector<Plane> planes;
    std::int64_t slices = 1;
    std::int64_t innerFrames = 1;
    std::vector<FrameDimension> frameDimensions; ///< Across the planes, the fastest first, as far as they are stated.
    bool samplesAreSlices = false;
    bool samplesAreChannels = false; ///< Even where the page marks them as colour or alpha.
    bool paletteIsForDisplay = false;
    MissingValues missing;
    ImageInfo header; ///< openStack() adds what the pages tell.

    [[nodiscard]] const PageLayout& layout() const { return planes.front().page.layout; }
    [[nodiscard]] bool isColor() const { return samplesAreChannels ? layout().needsRendering() : layout().isColor(); }

    /// How many frames each plane holds.
    [[nodiscard]] int channels() const {
        return samplesAreChannels && !isColor() ? layout().samples : layout().channels();
    }
};

/// A slice for each page of the layout that holds the most pixels.
TiffStack plainStack(const Path& path, const std::vector<Page>& pages);

/// Makes sure that a stack has at least the planes that its description announces, and throws Error otherwise.
/// A lone page stands for all of them if their samples follow its own.
void requirePlanes(TiffStack& stack, std::int64_t count);

/// tifffile calls the first axis of a plain 3D array channels. Mends that, with a warning, and returns whether it did.
bool takeChannelsAsSlices(TiffStack& stack, std::int64_t channels);

/// The spacing that the resolution tags give, unless they are a default for screens or printers.
void applyResolution(const Tags& tags, TiffStack& stack);

/// Sets one axis to `step` times a unit such as "um". Warns of a unit that is not a known length.
void setSpacing(TiffStack& stack, Axis axis, double step, const QString& unit);

std::unique_ptr<ImageReader> openStack(TiffStack stack);

} // namespace raysum::tiff
