#include "operations/FrameSeries.h"

#include <algorithm>
#include <cmath>

namespace raysum {
namespace {

/// None unless the steps are even, to within the jitter of an acquisition.
std::optional<double> evenStepS(const std::vector<double>& timesS) {
    if (timesS.size() < 2) {
        return std::nullopt;
    }
    const double stepS = (timesS.back() - timesS.front()) / static_cast<double>(timesS.size() - 1);
    const auto isUneven = [stepS](double earlier, double later) {
        return std::abs(later - earlier - stepS) > stepS / 20;
    };
    return std::ranges::adjacent_find(timesS, isUneven) == timesS.end() ? std::optional(stepS) : std::nullopt;
}

Array convertedValues(const Array& values, ScalarType type) {
    if (values.type() == type) {
        return values;
    }
    Array converted(values.shape(), type);
    visitScalarType(type, [&]<typename T>(T) {
        for (std::int64_t index = 0; T& value : converted.as<T>()) {
            value = static_cast<T>(values.valueAt(index++));
        }
    });
    return converted;
}

} // namespace

SourceSettings FrameSeries::frameOf(SourceSettings source, int channel, int time) const {
    if (allChannels) {
        source.channel = channel;
    }
    if (allTimes) {
        source.time = time;
    }
    return source;
}

FrameDimensions FrameSeries::dimensions(const FrameAxes& axes) const {
    FrameDimensions frames;
    if (allTimes) {
        frames.timeCount = axes.timeCount;
        frames.timeStepS = evenStepS(axes.timesS);
    }
    if (allChannels) {
        frames.channels = axes.channels;
        frames.channels.resize(axes.channelCount);
    }
    return frames;
}

Shape writeFrames(const std::string& path, const Shape& frameShape, ScalarType type, const ImageMetadata& metadata,
                  const ProduceFrame& produce, const Progress& progress) {
    const FrameDimensions& frames = metadata.frames;
    const int channelCount = std::max(static_cast<int>(frames.channels.size()), 1);
    const int timeCount = std::max(frames.timeCount, 1);
    const bool byChannel = storesTimesWithinChannels(path);
    const auto produceAll = [&](const ChunkedImage::Take& take) {
        const std::int64_t count = std::int64_t{channelCount} * timeCount;
        for (int index = 0; index < count; ++index) {
            produce(
                byChannel ? index / timeCount : index % channelCount,
                byChannel ? index % timeCount : index / channelCount,
                [&](const Array& piece) { take(convertedValues(piece, type)); }, partOf(progress, index, count));
        }
    };
    const Shape shape = frames.withLeading(frameShape);
    writeImage(path, {shape, type, produceAll}, metadata);
    return shape;
}

} // namespace raysum
