#include "io/formats/NrrdFrames.h"

#include "io/support/FrameMetadata.h"

#include <algorithm>
#include <set>

namespace raysum {
namespace {

bool isTimeAxis(const NrrdFrameAxis& axis) {
    return matches(axis.kind, "time") || matches(axis.label, "t|time") || secondsPer(axis.unit);
}

/// A list may be anything. It holds channels where another axis is left for time, or where a voxel has a few values.
bool isChannelAxis(const NrrdFrameAxis& axis, const std::vector<NrrdFrameAxis>& all) {
    constexpr std::int64_t mostChannels = 4;
    if (isTimeAxis(axis)) {
        return false;
    }
    if (matches(axis.label, "c|channels?") || !matches(axis.kind, R"(|list|domain|space|none|\?\?\?)")) {
        return true;
    }
    return std::ranges::any_of(all, isTimeAxis) ||
           (&axis == all.data() && (all.size() > 1 || (axis.isWithinVoxel && axis.size <= mostChannels)));
}

/// Before Slicer 4.11 each segment had a layer of its own, and no value.
std::vector<StoredSegment> slicerSegments(const HeaderFields& fields, double layerCount) {
    std::vector<StoredSegment> segments;
    for (int index = 0;; ++index) {
        const auto field = [&](const char* name) { return fields.textOr(QString("Segment%1_").arg(index) + name, {}); };
        if (field("ID").isEmpty() && field("Name").isEmpty()) {
            return segments;
        }
        const std::int64_t value = field("LabelValue").toInt();
        const int layer = field("Layer").isEmpty() && value == 0 ? index : field("Layer").toInt();
        if (layer >= 0 && layer < layerCount && value >= 0) {
            segments.push_back(
                {{value > 0 ? value : index + 1, plainName(field("Name")), colorFromFractions(field("Color"))},
                 layer,
                 value > 0 ? std::optional(value) : std::nullopt});
        }
    }
}

/// Each layer counts its own values from 1. A segment whose value is taken gets one after the highest.
void makeLabelsDistinct(std::vector<StoredSegment>& segments) {
    std::int64_t highest = 0;
    for (const StoredSegment& stored : segments) {
        highest = std::max(highest, stored.segment.label);
    }
    std::set<std::int64_t> taken;
    for (StoredSegment& stored : segments) {
        if (!taken.insert(stored.segment.label).second) {
            stored.segment.label = ++highest;
        }
    }
}

} // namespace

void describeNrrdFrames(const HeaderFields& fields, const std::vector<NrrdFrameAxis>& axes, ImageInfo& header) {
    double frameCount = 1;
    for (const NrrdFrameAxis& axis : axes) {
        frameCount *= static_cast<double>(axis.size);
    }
    header.segments = slicerSegments(fields, frameCount);
    makeLabelsDistinct(header.segments);

    std::vector<FrameDimension> dimensions;
    std::vector<const NrrdFrameAxis*> ofTime;
    for (const NrrdFrameAxis& axis : axes) {
        dimensions.push_back({axis.size, !header.segments.empty() || isChannelAxis(axis, axes)});
        if (axis.size > 1 && !dimensions.back().isChannel) {
            ofTime.push_back(&axis);
        }
    }
    setFrameDimensions(header, dimensions);
    if (ofTime.size() == 1) {
        setTimeStep(header, ofTime.front()->spacing, ofTime.front()->unit);
    }
}

} // namespace raysum
