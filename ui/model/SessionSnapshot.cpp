// How a session comes back to an earlier state.

#include "ui/model/Session.h"
#include "ui/model/SourceActions.h"

namespace raysum {
namespace {

ChannelChoice channelChoiceOf(const ViewerState& state) {
    return state.layers.allChannels ? ChannelChoice::All : ChannelChoice::Picked;
}

} // namespace

SessionSnapshot Session::snapshot() const {
    if (m_awaited && m_document.isReading()) {
        return *m_awaited;
    }
    // Until a binned volume has been read, the state's indices are those of the grid before.
    if (const SourceSettings& shown = m_document.source();
        hasVolume() && (m_state.source.bin != shown.bin || m_state.source.collisions != shown.collisions)) {
        return {.state = edit::onAnotherGrid(m_state, shown, m_state.source), .toOpen = channelChoiceOf(m_state)};
    }
    return {.state = m_state, .volumeNumber = m_volumeNumber, .reconstructedFrom = m_reconstructedFrom};
}

void Session::restore(const SessionSnapshot& earlier) {
    pause();
    if (!earlier.toOpen && earlier.volumeNumber == m_volumeNumber) {
        m_document.cancelRead();
        restoreSource();
        setStateExactly(earlier.state);
        if (m_state == earlier.state) {
            emit changed();
            emit workChanged();
            return;
        }
    }
    if (earlier.reconstructedFrom) {
        reconstructAgain(earlier);
    } else {
        read(earlier.state, ViewName::Window, earlier.toOpen.value_or(channelChoiceOf(earlier.state)));
    }
    m_awaited = earlier;
    m_isRestoring = true;
    emit edited();
}

void Session::finishRestoring() {
    const std::optional<SessionSnapshot> awaited = std::exchange(m_awaited, std::nullopt);
    if (std::exchange(m_isRestoring, false) && awaited && !awaited->toOpen) {
        const auto automatic = automaticEdits();
        m_volumeNumber = awaited->volumeNumber;
        ViewerState state = awaited->state;
        state.source = m_state.source;
        setStateExactly(state); // Opening has filled in defaults that the user may have taken out.
        emit changed();
    }
}

void Session::setStateExactly(const ViewerState& state) {
    // The first edit drops the windows and marks that do not fit the images before it, and the second puts them back.
    for (int pass = 0; pass < 2; ++pass) {
        change([&](ViewerState& now) { now = state; });
    }
}

} // namespace raysum
