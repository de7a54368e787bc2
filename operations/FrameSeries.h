#pragma once

#include "io/ImageWriter.h"
#include "io/SourceSettings.h"

namespace raysum {

/// Which of a source's frames go into one file.
struct FrameSeries {
    bool allChannels = false;
    bool allTimes = false;

    [[nodiscard]] bool hasSeveral() const { return allChannels || allTimes; }
    /// The source at one of them. An index of a dimension that is not in the series is ignored.
    [[nodiscard]] SourceSettings frameOf(SourceSettings source, int channel, int time) const;
    [[nodiscard]] FrameDimensions dimensions(const FrameAxes& axes) const;
};

/// Hands on one frame's values in pieces of whole images.
using ProduceFrame = std::function<void(int channel, int time, const ChunkedImage::Take&, const Progress&)>;

/// Writes frames of one shape, each as it is made, and gives the shape of them all. `metadata.frames` says which there
/// are. Values of another type than `type` are converted to it.
Shape writeFrames(const std::string& path, const Shape& frameShape, ScalarType type, const ImageMetadata& metadata,
                  const ProduceFrame& produce, const Progress& progress);

} // namespace raysum
