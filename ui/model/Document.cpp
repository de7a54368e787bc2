#include "ui/model/Document.h"

#include "io/LoadMask.h"

#include <QFileInfo>

namespace raysum {

void Document::read(const SourceSettings& source, std::function<void(OpenedVolume&, SourceSettings&)> check,
                    std::function<void(const OpenedVolume&, const SourceSettings&)> use) {
    m_jobs.cancel(volumeChannel);
    m_jobs.submit(volumeChannel, Priority::Interactive,
                  tr("Opening %1").arg(QFileInfo(QString::fromStdString(source.path)).fileName()),
                  [this, source, check = std::move(check), use = std::move(use)](const Progress& progress) {
                      SourceSettings picked = source;
                      OpenedVolume opened = openLevelThatFits(picked, m_backend, progress);
                      check(opened, picked);
                      return std::bind_front(use, opened, picked);
                  });
}

void Document::readAgain(const SourceSettings& source, Opened use) {
    const QString title = source.removesTable ? tr("Removing the table from %1") : tr("Reading %1");
    m_jobs.submit(volumeChannel, Priority::Interactive, title.arg(QString::fromStdString(m_volume->name)),
                  [this, source, files = m_report.files, use = std::move(use)](const Progress& progress) {
                      // Another version of the file would pass for a frame of the one on show.
                      files.requireUnchanged();
                      const OpenedVolume opened = openVolume(source, m_backend, progress);
                      files.requireUnchanged();
                      return std::bind_front(use, opened);
                  });
}

void Document::setVolume(const OpenedVolume& opened, const SourceSettings& source) {
    m_volume = std::make_shared<const Volume>(opened.volume);
    m_report = opened.report;
    m_isPointList = opened.isPointList;
    m_source = source;
    prepareRenderVolume();
}

std::optional<OpenedVolume> Document::withSpacingOf(const SourceSettings& source) const {
    SourceSettings open = m_source;
    open.spacingMm = source.spacingMm;
    if (open != source || m_isPointList || source.removesTable || isReading()) {
        return std::nullopt;
    }
    OpenedVolume opened{*m_volume, m_report};
    opened.volume.geometry = openedGeometry(m_report.stored, source).binned({source.bin, source.bin, source.bin});
    return opened;
}

void Document::readMask(const std::string& path) {
    m_mask.reset();
    m_jobs.cancel(maskChannel);
    if (path.empty()) {
        return;
    }
    m_jobs.submit(maskChannel, Priority::Interactive, tr("Opening the mask"),
                  [this, path, source = m_source, report = m_report](const Progress& progress) {
                      return [this, loaded = loadMask(path, source, report, progress)] {
                          m_mask = loaded.mask;
                          emit maskRead(loaded.warnings);
                      };
                  });
}

void Document::prepareRenderVolume() {
    m_renderVolumeCancelled = false;
    m_jobs.cancel(renderVolumeChannel);
    m_jobs.submit(renderVolumeChannel, Priority::Batch, tr("Preparing the 3D view"),
                  [this, volume = m_volume](const Progress& progress) {
                      return [this, made = std::make_shared<const RenderVolume>(makeRenderVolume(*volume, progress))] {
                          m_renderVolume = made;
                          emit renderVolumeChanged();
                      };
                  });
}

void Document::runFileJob(const QString& title, JobRunner::Work work) {
    m_jobs.submit(++m_fileJobCount, Priority::Interactive, title, std::move(work));
}

void Document::cancel() {
    m_renderVolumeCancelled = m_renderVolumeCancelled || m_jobs.isPending(renderVolumeChannel);
    m_jobs.cancelAll();
}

void Document::resume() {
    if (m_renderVolumeCancelled) {
        prepareRenderVolume();
    }
}

bool Document::isReading() const {
    return m_jobs.isPending(volumeChannel);
}

bool Document::isCurrent() const {
    return !isReading() && !m_jobs.isPending(renderVolumeChannel) && !m_jobs.isPending(maskChannel);
}

} // namespace raysum
