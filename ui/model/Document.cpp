#include "ui/model/Document.h"

#include "io/LoadMask.h"

#include <QFileInfo>

namespace raysum {

Document::Document(BackendChoice backend, const TimeCacheLimits& limits)
    : m_backend(std::move(backend)), m_timeCache(m_backend, limits) {
    connect(&m_scan, &ScanDocument::coarseVolumeMade, this, [this](const std::shared_ptr<const RenderVolume>& made) {
        m_layers.front().renderVolume = made;
        emit renderVolumeChanged();
    });
}

void Document::read(const std::string& path, JobRunner::Work work) {
    m_jobs.cancel(volumeJobKey);
    m_jobs.cancel(readAheadJobKey);
    m_scan.cancel();
    m_timeCache.clear(); // The next source may need its memory.
    m_jobs.submit(volumeJobKey, Priority::Interactive,
                  tr("Opening %1").arg(QFileInfo(QString::fromStdString(path)).fileName()), std::move(work));
}

void Document::readAgain(const SourceSettings& source, bool allChannels, Opened use) {
    if (source.time != m_timeReadAhead || !isSameSeries(source, m_source)) {
        m_jobs.cancel(readAheadJobKey);
    }
    const QString title = source.removesTable ? tr("Removing the table from %1") : tr("Reading %1");
    m_jobs.submit(volumeJobKey, Priority::Interactive, title.arg(QString::fromStdString(volume()->name)),
                  [this, source, allChannels, files = m_report.files, use = std::move(use)](const Progress& progress) {
                      if (const std::optional<TimePoint> ofSeries = m_timeCache.read(source, progress)) {
                          return std::bind_front(use, *ofSeries);
                      }
                      // Another version of the file would pass for a frame of the one on show.
                      files.requireUnchanged();
                      const TimePoint opened = readTimePoint(source, allChannels, m_backend, progress);
                      files.requireUnchanged();
                      return std::bind_front(use, opened);
                  });
}

void Document::setTimePoint(const TimePoint& point, const SourceSettings& source) {
    const auto count = static_cast<int>(point.channels.size());
    m_isTimeStep = count == m_channelCount && source != m_source && isSameSeries(source, m_source);
    std::vector<Layer> layers;
    for (int channel = 0; channel < count; ++channel) {
        Layer& layer = layers.emplace_back(LayerId{.index = channel},
                                           std::make_shared<const Volume>(point.channels[channel].volume));
        if (!point.renderVolumes.empty()) {
            layer.renderVolume = point.renderVolumes[channel];
        } else if (count == m_channelCount) {
            layer.renderVolume = m_layers[channel].renderVolume;
        }
    }
    m_scan.open(point.scan, point.volume());
    if (point.scan.files) {
        layers.front() = {.volume = m_scan.grid(), .scan = point.scan.files};
    }
    layers.insert(layers.end(), m_layers.begin() + m_channelCount, m_layers.end());
    m_layers = std::move(layers);
    m_channelCount = count;
    m_activeChannel = std::min(m_activeChannel, count - 1);
    m_report = point.report();
    m_channels = point.channels;
    for (OpenedVolume& channel : m_channels) {
        channel.onGpu.reset();
    }
    m_source = source;
    m_renderVolumesAreCurrent = !point.renderVolumes.empty() || point.scan.files; // A scan makes its own.
    m_renderVolumeCancelled = false;
    m_timeCache.setCurrent(point, source);
    if (!m_isTimeStep || !m_isPlaying) {
        m_jobs.cancel(renderVolumeJobKey);
        updateRenderVolumes();
    }
    if (m_isTimeStep) { // Whoever looks at one time point only has no use for others.
        readAhead();
    }
}

void Document::setPlaying(bool playing) {
    m_timeCache.setLooping(playing);
    if (std::exchange(m_isPlaying, playing) && !playing) {
        updateRenderVolumes();
    }
}

void Document::readAhead() {
    if (m_jobs.isPending(readAheadJobKey) || isReading()) {
        return;
    }
    m_timeReadAhead = m_timeCache.nextToReadAhead();
    // On the thread that reads all else, and one at a time, so that it holds nothing up for long.
    if (m_timeReadAhead) {
        m_jobs.submit(readAheadJobKey, Priority::Interactive, tr("Reading ahead"),
                      [this, time = *m_timeReadAhead](const Progress& progress) {
                          m_timeCache.readAhead(time, progress);
                          return [this] { readAhead(); };
                      });
    }
}

void Document::updateRenderVolumes() {
    if (!m_renderVolumesAreCurrent && !m_jobs.isPending(renderVolumeJobKey)) {
        prepareRenderVolumes();
    }
}

void Document::clear() {
    m_layers.resize(m_channelCount);
    for (Layer& channel : m_layers) {
        channel.renderVolume.reset();
    }
    m_activeChannel = 0;
    m_added.clear();
    readMask({});
}

bool Document::updateAddedLayers(const LayerSettings& settings) {
    const bool changed = m_added.update(settings, {volume()->geometry, m_source, m_report, m_mask});
    const std::vector<Layer> added = m_added.layers();
    if (!changed && std::ssize(m_layers) == m_channelCount + std::ssize(added)) {
        return false;
    }
    m_layers.resize(m_channelCount);
    m_layers.insert(m_layers.end(), added.begin(), added.end());
    return true;
}

const Layer* Document::layer(LayerId id) const {
    const auto found = std::ranges::find(m_layers, id, &Layer::id);
    return found == m_layers.end() ? nullptr : &*found;
}

const Layer& Document::activeLayer() const {
    static const Layer none;
    return m_layers.empty() ? none : m_layers[m_activeChannel];
}

std::vector<Layer> Document::layersToProject() const {
    std::vector<Layer> layers = m_layers;
    for (int channel = 0; channel < m_channelCount && !m_renderVolumesAreCurrent; ++channel) {
        layers[channel].renderVolume.reset();
    }
    return layers;
}

std::optional<TimePoint> Document::withSpacingOf(const SourceSettings& source) const {
    SourceSettings open = m_source;
    open.spacingMm = source.spacingMm;
    if (open != source || m_channels.front().isPointList || source.removesTable || !source.drawing.empty() ||
        isReading()) {
        return std::nullopt;
    }
    TimePoint point;
    for (int channel = 0; channel < m_channelCount; ++channel) {
        point.channels.push_back({*m_layers[channel].volume, m_report});
        point.channels.back().volume.geometry = binnedGeometry(m_report.stored, source);
    }
    return point;
}

std::optional<TimePoint> Document::withDrawingOf(const SourceSettings& source) const {
    SourceSettings open = m_source;
    open.drawing = source.drawing;
    if (open != source || source == m_source || isReading()) {
        return std::nullopt;
    }
    TimePoint point;
    for (const OpenedVolume& channel : m_channels) {
        point.channels.push_back(redrawn(channel, source.drawing));
    }
    return point;
}

void Document::readMask(const std::string& path) {
    m_mask.reset();
    m_jobs.cancel(maskJobKey);
    if (path.empty()) {
        return;
    }
    m_jobs.submit(maskJobKey, Priority::Interactive, tr("Opening the mask"),
                  [this, path, source = m_source, report = m_report](const Progress& progress) {
                      return [this, loaded = loadMask(path, source, report, progress)] {
                          m_mask = loaded.mask;
                          emit maskRead(loaded.warnings);
                      };
                  });
}

void Document::prepareRenderVolumes() {
    m_renderVolumeCancelled = false;
    const auto prepare =
        [this, time = m_report.position.time, isTimeStep = m_isTimeStep,
         channels = std::vector(m_layers.begin(), m_layers.begin() + m_channelCount)](const Progress& progress) {
            std::vector<std::shared_ptr<const RenderVolume>> made;
            for (const Layer& channel : channels) {
                const auto earlierRange =
                    isTimeStep && channel.renderVolume ? std::optional(channel.renderVolume->range) : std::nullopt;
                made.push_back(std::make_shared<const RenderVolume>(makeRenderVolume(
                    *channel.volume, partOf(progress, channel.id.index, std::ssize(channels)), earlierRange)));
            }
            return [this, made, time] {
                for (int channel = 0; channel < m_channelCount; ++channel) {
                    m_layers[channel].renderVolume = made[channel];
                }
                m_renderTime = time;
                m_renderVolumesAreCurrent = time == m_report.position.time;
                if (!m_isPlaying) {
                    updateRenderVolumes();
                }
                emit renderVolumeChanged();
            };
        };
    m_jobs.submit(renderVolumeJobKey, Priority::Batch, tr("Preparing the 3D view"), prepare);
}

void Document::runFileJob(const QString& title, JobRunner::Work work) {
    m_jobs.submit(++m_fileJobCount, Priority::Interactive, title, std::move(work));
}

void Document::cancel() {
    m_renderVolumeCancelled = m_renderVolumeCancelled || m_jobs.isPending(renderVolumeJobKey);
    m_scan.cancel();
    m_jobs.cancelAll();
}

void Document::resume() {
    m_scan.resume();
    if (m_renderVolumeCancelled) {
        prepareRenderVolumes();
    }
}

bool Document::isReading() const {
    return m_jobs.isPending(volumeJobKey);
}

bool Document::isCurrent() const {
    return !isReading() && !m_jobs.isPending(renderVolumeJobKey) && !m_jobs.isPending(maskJobKey) &&
           m_added.isCurrent() && m_scan.isCurrent();
}

} // namespace raysum
