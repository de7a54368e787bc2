// How a session reads a source, as a volume or as a measured scan.

#include "core/Error.h"
#include "operations/AssumedSpacing.h"
#include "operations/layers/LayerAppearance.h"
#include "operations/reconstruction/ReconstructInMemory.h"
#include "operations/scan/ViewerDefaults.h"
#include "ui/model/Session.h"

namespace raysum {
namespace {

/// Puts into the state the level of a pyramid and the spacing that it takes. Throws for a state that does not fit.
TimePoint readChecked(ViewerState& state, ViewName shown, ChannelChoice channels, const BackendChoice& backend,
                      const Progress& progress) {
    resolveSourceKind(state);
    if (state.measured.isProjections) {
        if (shown == ViewName::Reconstruction) {
            throw UsageError("a scan's reconstruction is its slice; use --view slice");
        }
        state.views.showsFourier = state.views.showsFourier || shown == ViewName::Fourier; // To be refused.
        return readScan(state, backend, progress);
    }
    TimePoint opened = readFirstTimePoint(state.source, channels, backend, progress);
    if (state.sessionFile.empty()) { // A saved view has the spacing that it was shown with.
        assumeUnknownSpacing(opened.channels.front(), state.source);
        for (OpenedVolume& channel : opened.channels) {
            channel.volume.geometry = opened.volume().geometry;
        }
    }
    const ScanSettings scan = withViewerDefaults(state, opened.volume(), shown).scan;
    requireOnDetector(scan.artifacts, resolveScan(scan, opened.volume()).detector);
    requireChannelsForStyles(state.layers, opened.report().frameAxes, opened.volume().name);
    return opened;
}

} // namespace

void Session::open(const ViewerState& state, ViewName shown) {
    read(state, shown, state.layers.allChannels ? ChannelChoice::All : ChannelChoice::Picked);
}

void Session::openAfresh(const ViewerState& state) {
    if (state.layers.allChannels || state.source.channel || state.source.frame != 0 || !state.sessionFile.empty()) {
        open(state);
    } else {
        read(state, ViewName::Window, ChannelChoice::AllIfTheyFit);
    }
}

void Session::read(const ViewerState& state, ViewName shown, ChannelChoice channels) {
    setPlayingTime(false); // Its next step would replace the job that opens.
    if (m_awaitsImages) {
        restoreSource();
    }
    m_opening = state;
    m_opening.layers.allChannels = channels != ChannelChoice::Picked;
    m_document.read(state.source.path, [=, this, backend = m_document.backend()](const Progress& progress) {
        ViewerState picked = state;
        const TimePoint opened = readChecked(picked, shown, channels, backend, progress);
        return [=, this] {
            setVolume(opened, picked, shown);
            finishRestoring();
        };
    });
    m_awaited = SessionSnapshot{.state = state, .toOpen = channels};
    m_isRestoring = false;
    emit edited();
}

void Session::reconstructAgain(const SessionSnapshot& earlier) {
    m_opening = *earlier.reconstructedFrom;
    m_document.read(m_opening.source.path, [=, this, backend = m_document.backend()](const Progress& progress) {
        ViewerState from = *earlier.reconstructedFrom;
        const OpenedScan scan = readScan(from, backend, partOf(progress, {0, 0.1})).scan;
        const TimePoint made{
            .channels = {reconstructInMemory(scan, from.reconstruction, backend, partOf(progress, {0.1, 1}))},
            .reconstructedFrom = earlier.reconstructedFrom};
        return [made, state = earlier.state, this] {
            setVolume(made, state);
            finishRestoring();
        };
    });
}

} // namespace raysum
