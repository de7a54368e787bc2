#include "io/formats/dicom/series/FrameMeaning.h"

#include "core/Format.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace raysum::dicom {
namespace {

using FrameImages = std::vector<const DicomImage*>;

/// Those of the first position that all frames have, since slices are acquired at different times.
FrameImages imageOfEachFrame(const DicomStack& stack) {
    const auto whole = std::ranges::find_if(
        stack.slices, [](const std::vector<Slice>& frames) { return std::ranges::none_of(frames, &Slice::isBlank); });
    FrameImages images;
    for (std::size_t frame = 0; whole != stack.slices.end() && frame < whole->size(); ++frame) {
        images.push_back(&(*whole)[frame].image());
    }
    return images;
}

/// Unless the echoes come in the same order for each time point, they count as time points themselves.
void takeEchoesAsChannels(const FrameImages& images, ImageInfo& header) {
    const auto echoOf = [&](std::size_t frame) { return images[frame]->echoTimeMs; };
    std::set<double> echoes;
    std::size_t step = 0;
    for (std::size_t frame = 0; frame < images.size(); ++frame) {
        echoes.insert(echoOf(frame));
        step += echoes.size() == 1 ? 1 : 0;
    }
    if (echoes.size() < 2 || images.size() % (step * echoes.size()) != 0) {
        return;
    }
    for (std::size_t frame = 0; frame < images.size(); ++frame) {
        if (echoOf(frame) != echoOf(frame / step % echoes.size() * step)) {
            return;
        }
    }
    header.channelStep = static_cast<int>(step);
    header.frameAxes.channelCount = static_cast<int>(echoes.size());
    for (std::size_t channel = 0; channel < echoes.size(); ++channel) {
        header.frameAxes.channels.push_back({formatted("TE {:g} ms", echoOf(channel * step))});
    }
}

double secondsOfDay(double hhmmss) {
    return 3600 * std::floor(hhmmss / 1e4) + 60 * std::floor(std::fmod(hhmmss, 1e4) / 100) + std::fmod(hhmmss, 100);
}

/// By the first of the reference time, the trigger time and the time of day that rises throughout.
std::vector<double> timesOfImagesS(const FrameImages& images) {
    constexpr double dayS = 86400;
    std::array<std::vector<double>, 3> clocks;
    for (const DicomImage* image : images) {
        const double sinceFirstS = secondsOfDay(image->timeOfDay) - secondsOfDay(images.front()->timeOfDay);
        clocks[0].push_back(image->referenceTimeMs / 1000);
        clocks[1].push_back(image->triggerTimeMs / 1000);
        clocks[2].push_back(sinceFirstS < -dayS / 2 ? sinceFirstS + dayS : sinceFirstS);
    }
    const auto* const rising = std::ranges::find_if(clocks, [](const std::vector<double>& timesS) {
        return std::ranges::adjacent_find(timesS, std::greater_equal()) == timesS.end();
    });
    return rising != clocks.end() ? *rising : std::vector<double>();
}

} // namespace

void describeFrames(const DicomStack& stack, ImageInfo& header) {
    header.segments = stack.segments;
    if (!stack.segments.empty()) {
        header.frameAxes.channelCount = header.frameCount;
        header.frameAxes.channels.resize(header.frameCount);
        for (const auto& [segment, frame, value] : stack.segments) {
            if (!value) {
                header.frameAxes.channels.at(frame) = {segment.name, segment.color};
            }
        }
        return;
    }
    const FrameImages images = imageOfEachFrame(stack);
    takeEchoesAsChannels(images, header);
    FrameImages ofFirstChannel;
    for (std::size_t frame = 0; frame < images.size(); ++frame) {
        if (frame / header.channelStep % header.frameAxes.channelCount == 0) {
            ofFirstChannel.push_back(images[frame]);
        }
    }
    header.frameAxes.timesS = timesOfImagesS(ofFirstChannel);
}

} // namespace raysum::dicom
