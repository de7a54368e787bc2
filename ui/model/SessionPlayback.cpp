// How a session plays, and gets from one time point to the next.

#include "ui/model/Session.h"

namespace raysum {

void Session::followSource() {
    // A stroke that goes on would otherwise cancel every image before it is shown.
    m_awaitsImages = m_state.source.drawing != m_document.source().drawing &&
                     std::ranges::any_of(allImageRoles, std::bind_front(&ImageScheduler::isOutdated, &m_images));
    if (m_awaitsImages) {
        return;
    }
    if (const std::optional<TimePoint> drawn = m_document.withDrawingOf(m_state.source)) {
        useVolume(*drawn, m_state.source);
        return;
    }
    if (m_state.source == m_document.source() && !m_document.isReading()) {
        return;
    }
    const std::optional<TimePoint> cached =
        m_document.isReading() ? std::nullopt : m_document.timeCache().find(m_state.source);
    if (!cached) {
        m_opening = m_state;
        m_awaited.reset();
        m_document.readAgain(
            m_state.source, m_state.layers.allChannels,
            [this, source = m_state.source](const TimePoint& opened) { useReadAgain(opened, source); });
    } else if (m_images.isOutdated(ImageRole::Projection) || m_images.isOutdated(ImageRole::Slice)) {
        m_awaitsImages = true; // A slider that moves on would otherwise cancel every image before it is shown.
    } else {
        useVolume(*cached, m_state.source);
    }
}

void Session::setPlayback(PlaybackState playback) {
    if (hasVolume() && std::exchange(m_playback, playback) != playback) {
        m_document.setPlaying(m_playsTime || playback == PlaybackState::RecordedAtRest);
        if (m_state.reconstruction.isShown) {
            updateRequests();
        }
        emit changed();
    }
}

void Session::setPlayingTime(bool playing) {
    playing = playing && hasVolume() && m_document.report().frameAxes.timeCount > 1;
    if (std::exchange(m_playsTime, playing) != playing) {
        m_document.setPlaying(playing);
        m_images.setHoldsSamples(playing);
        emit changed();
    }
}

void Session::pause() {
    setPlaying(false);
    setPlayingTime(false);
}

} // namespace raysum
