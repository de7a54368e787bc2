#include "io/FrameSelection.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/support/MessageText.h"

#include <algorithm>
#include <cmath>

namespace raysum {
namespace {

int checkedIndex(std::string_view option, int index, int count, const char* noun) {
    if (index < 0 || index >= count) {
        throw UsageError(
            formatted("there is no {} {}: it has {}, counted from 0", option, index, counted(count, noun)));
    }
    return index;
}

bool areRising(const std::vector<double>& timesS) {
    return std::ranges::all_of(timesS, [](double time) { return std::isfinite(time); }) && timesS.size() > 1 &&
           std::ranges::adjacent_find(timesS, std::greater_equal()) == timesS.end();
}

/// Black shows nothing. One colour for all channels is a writer's default, as is grey for the only one.
void dropUselessColors(std::vector<ChannelInfo>& channels) {
    const bool areAlike = channels.size() > 1 && std::ranges::count(channels, channels.front().color,
                                                                    &ChannelInfo::color) == std::ssize(channels);
    for (ChannelInfo& channel : channels) {
        const Rgb levels = channel.color.value_or(0) & 0xFFFFFFU;
        const bool isGray = levels == (levels & 0xFFU) * 0x010101U;
        if (areAlike || levels == 0 || (isGray && channels.size() == 1)) {
            channel.color.reset();
        }
    }
}

FramePosition positionIn(const FrameAxes& axes, int channelStep, int frame) {
    const int channels = axes.isColor ? 1 : axes.channelCount;
    const int step = channels > 1 ? channelStep : 1;
    return {frame / step % channels, frame / step / channels * step + frame % step};
}

} // namespace

FrameAxes frameAxesOf(const ImageInfo& header) {
    constexpr int mostListed = 1 << 16;
    FrameAxes axes = header.frameAxes;
    if (axes.isColor) {
        axes.channelCount = 3;
        axes.channels = {{"red", 0xFFFF0000}, {"green", 0xFF00FF00}, {"blue", 0xFF0000FF}};
    } else if (axes.channelCount < 1 ||
               header.frameCount % (std::int64_t{axes.channelCount} * header.channelStep) != 0) {
        axes = {};
    }
    axes.timeCount = axes.isColor ? header.frameCount : header.frameCount / axes.channelCount;
    if (std::ssize(axes.channels) != axes.channelCount) {
        axes.channels.assign(axes.channelCount <= mostListed ? axes.channelCount : 0, {});
    }
    dropUselessColors(axes.channels);
    if (std::ssize(axes.timesS) != axes.timeCount || !areRising(axes.timesS)) {
        axes.timesS.clear();
        const bool isRegular = header.timeStepS && axes.timeCount > 1 && axes.timeCount <= mostListed;
        for (int time = 0; isRegular && time < axes.timeCount; ++time) {
            axes.timesS.push_back(time * *header.timeStepS);
        }
    }
    return axes;
}

FramePosition positionOf(const ImageInfo& header, const Frame& frame) {
    const FramePosition position = positionIn(frameAxesOf(header), header.channelStep, frame.index);
    return {frame.color.value_or(position.channel), position.time};
}

Frame selectFrame(const ImageInfo& header, const SourceSettings& source) {
    const FrameAxes axes = frameAxesOf(header);
    const int frame = checkedIndex("--frame", source.frame, header.frameCount, "frame");
    const int channels = axes.isColor ? 1 : axes.channelCount;
    const int step = channels > 1 ? header.channelStep : 1;
    const FramePosition ofFrame = positionIn(axes, header.channelStep, frame);
    const int channel =
        checkedIndex("--channel", source.channel.value_or(ofFrame.channel), axes.channelCount, "channel");
    const int time = checkedIndex("--time", source.time.value_or(ofFrame.time), axes.timeCount, "time point");
    if (axes.isColor) {
        return {time, source.channel};
    }
    return {(time / step * channels + channel) * step + time % step};
}

} // namespace raysum
