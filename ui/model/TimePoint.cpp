#include "ui/model/TimePoint.h"

#include "core/Format.h"
#include "core/compute/FreeMemory.h"
#include "operations/reconstruction/ScanPlan.h"

namespace raysum {
namespace {

SourceSettings ofChannel(SourceSettings source, int channel) {
    source.channel = channel;
    return source;
}

/// Only the first channel tells how many there are, so the progress starts again for the others.
TimePoint withOtherChannels(OpenedVolume first, const SourceSettings& source, const BackendChoice& backend,
                            const Progress& progress) {
    const int count = first.report.frameAxes.channelCount;
    TimePoint point{{std::move(first)}};
    for (int channel = 1; channel < count; ++channel) {
        point.channels.push_back(
            openVolume(ofChannel(source, channel), backend, partOf(progress, channel - 1, count - 1)));
        point.report().files.requireUnchanged();
    }
    return point;
}

bool otherChannelsFit(const OpenedVolume& first) {
    constexpr int mostChannels = 8;
    const FrameAxes& axes = first.report.frameAxes;
    const double otherBytes = (axes.channelCount - 1.0) * static_cast<double>(first.volume.voxels.byteCount());
    return axes.isColor ||
           (axes.channelCount <= mostChannels && otherBytes <= 0.8 * static_cast<double>(freeMemoryBytes()));
}

} // namespace

TimePoint readTimePoint(const SourceSettings& source, bool allChannels, const BackendChoice& backend,
                        const Progress& progress) {
    if (!allChannels) {
        return {{openVolume(source, backend, progress)}};
    }
    return withOtherChannels(openVolume(ofChannel(source, 0), backend, progress), source, backend, progress);
}

TimePoint readFirstTimePoint(SourceSettings& source, ChannelChoice channels, const BackendChoice& backend,
                             const Progress& progress) {
    if (channels == ChannelChoice::Picked) {
        return {{openLevelThatFits(source, backend, progress)}};
    }
    source.channel = 0;
    OpenedVolume first = openLevelThatFits(source, backend, progress);
    source.channel.reset();
    if (channels == ChannelChoice::AllIfTheyFit && !otherChannelsFit(first)) {
        first.report.warnings.push_back(
            formatted("this is the first of {} channels. To see them together, choose View > Channels in Colour",
                      first.report.frameAxes.channelCount));
        return {{std::move(first)}};
    }
    return withOtherChannels(std::move(first), source, backend, progress);
}

TimePoint readScan(ViewerState& state, const BackendChoice& backend, const Progress& progress) {
    const OpenedScan scan = openViewedScan(state, backend, progress);
    OpenedVolume grid{.report = {.stored = scan.plan->grid, .warnings = scan.plan->warnings}};
    grid.volume.geometry = scan.plan->grid;
    grid.volume.type = ScalarType::Float32;
    grid.volume.name = scan.files->info().name;
    return {.channels = {grid}, .scan = scan};
}

} // namespace raysum
