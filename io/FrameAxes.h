#pragma once

#include "core/display/Rgb.h"

#include <optional>
#include <string>
#include <vector>

namespace raysum {

struct ChannelInfo {
    std::string name; ///< Empty where the file states none.
    std::optional<Rgb> color;

    bool operator==(const ChannelInfo&) const = default;
};

/// How a source's frames divide into channels and time points. Frames that a file does not explain are time points.
struct FrameAxes {
    int channelCount = 1;
    int timeCount = 1;
    /// The channels are the red, green and blue of one frame, which is read as luminance where none is asked for.
    bool isColor = false;
    std::vector<ChannelInfo> channels; ///< One for each channel, or none.
    std::vector<double> timesS;        ///< One for each time point, or none.

    bool operator==(const FrameAxes&) const = default;
};

/// What a segmentation says of one of its labels.
struct Segment {
    std::int64_t label = 0;
    std::string name;
    std::optional<Rgb> color;

    bool operator==(const Segment&) const = default;
};

/// Where a file keeps a segment. Those of different frames may overlap.
struct StoredSegment {
    Segment segment;
    int frame = 0;
    std::optional<std::int64_t> value; ///< That of its voxels. Without one it has all that reach a half.
};

} // namespace raysum
