#include "ui/model/AddedLayers.h"

#include "io/LoadLabels.h"
#include "operations/layers/OpenOverlay.h"
#include "operations/layers/PickedLabels.h"

#include <QFileInfo>

namespace raysum {
namespace {

QString openingTitle(const std::string& path) {
    return AddedLayers::tr("Opening %1").arg(QFileInfo(QString::fromStdString(path)).fileName());
}

/// Returns whether that is another place.
bool moveTo(std::shared_ptr<const Volume>& volume, const ImageGeometry& geometry) {
    if (volume->geometry == geometry) {
        return false;
    }
    const auto moved = std::make_shared<Volume>(*volume);
    moved->geometry = geometry;
    volume = moved;
    return true;
}

} // namespace

AddedLayers::AddedLayers(JobRunner& jobs, int firstKey)
    : m_jobs(jobs), m_labelsKey(firstKey), m_pickingKey(firstKey - 1), m_lastKey(m_pickingKey) {}

bool AddedLayers::update(const LayerSettings& settings, const Base& base) {
    const bool overlaysChanged = updateOverlays(settings.overlays, base);
    const bool labelsChanged = updateLabels(settings.labels.path, base);
    const bool moved = followSpacing(base);
    updatePicking(m_labels && !settings.labels.picked.empty() ? Picking{settings.labels.picked, m_labels, base.mask}
                                                              : Picking());
    return std::exchange(m_pickedLabelsChanged, false) || overlaysChanged || labelsChanged || moved;
}

void AddedLayers::clear() {
    for (const Overlay& overlay : std::exchange(m_overlays, {})) {
        m_jobs.cancel(overlay.key);
    }
    m_jobs.cancel(m_labelsKey);
    m_labelsPath.clear();
    m_labels.reset();
    m_segments.clear();
    updatePicking({});
}

bool AddedLayers::updateOverlays(const std::vector<OverlaySettings>& wanted, const Base& base) {
    if (std::ranges::equal(wanted, m_overlays, {}, &OverlaySettings::path, &Overlay::path)) {
        return false;
    }
    std::vector<Overlay> before = std::exchange(m_overlays, {});
    for (const OverlaySettings& each : wanted) {
        if (const auto kept = std::ranges::find(before, each.path, &Overlay::path); kept != before.end()) {
            m_overlays.push_back(*kept);
            before.erase(kept);
        } else {
            m_overlays.push_back(readOverlay(each.path, base));
        }
    }
    for (const Overlay& dropped : before) {
        m_jobs.cancel(dropped.key);
    }
    return true;
}

AddedLayers::Overlay AddedLayers::readOverlay(const std::string& path, const Base& base) {
    const int key = --m_lastKey;
    const auto read = [=, this, geometry = base.geometry, source = base.source,
                       report = base.report](const Progress& progress) {
        // Its ImageProducer uploads it, and so is the only owner of the device's copy.
        const OpenedVolume opened = openOverlay(path, geometry, source, report, {}, partOf(progress, {0, 0.9}));
        const Overlay overlay{
            path, key, opened.report.stored, std::make_shared<const Volume>(opened.volume),
            std::make_shared<const RenderVolume>(makeRenderVolume(opened.volume, partOf(progress, {0.9, 1})))};
        return [this, overlay, warnings = opened.report.warnings] {
            *std::ranges::find(m_overlays, overlay.key, &Overlay::key) = overlay;
            m_placedOn.reset();
            emit changed(warnings);
        };
    };
    m_jobs.submit(key, Priority::Interactive, openingTitle(path), read);
    return {path, key};
}

bool AddedLayers::updateLabels(const std::string& path, const Base& base) {
    if (path == m_labelsPath) {
        return false;
    }
    m_labelsPath = path;
    m_labels.reset();
    m_segments.clear();
    m_jobs.cancel(m_labelsKey);
    if (!path.empty()) {
        m_jobs.submit(m_labelsKey, Priority::Interactive, openingTitle(path),
                      [this, path, source = base.source, report = base.report](const Progress& progress) {
                          return [this, loaded = loadLabels(path, source, report, progress)] {
                              m_labels = loaded.labels;
                              m_segments = loaded.segments;
                              m_placedOn.reset();
                              emit changed(loaded.warnings);
                          };
                      });
    }
    return true;
}

bool AddedLayers::followSpacing(const Base& base) {
    if (m_placedOn == base.geometry) {
        return false;
    }
    m_placedOn = base.geometry;
    bool moved = m_labels && moveTo(m_labels, base.geometry);
    for (Overlay& overlay : m_overlays) {
        if (overlay.volume) {
            const OverlayPlacement placement =
                placeOverlay(overlay.volume->name, overlay.stored, base.geometry, base.source, base.report);
            moved = moveTo(overlay.volume, placement.geometry) || moved;
        }
    }
    return moved;
}

void AddedLayers::updatePicking(Picking picking) {
    if (picking == m_picking) {
        return;
    }
    m_picking = std::move(picking);
    m_isPicked = !m_picking.labels;
    m_jobs.cancel(m_pickingKey);
    if (m_isPicked) {
        m_pickedMask.reset();
        m_pickedLabelsChanged = std::exchange(m_pickedLabels, nullptr) != nullptr || m_pickedLabelsChanged;
        return;
    }
    m_jobs.submit(m_pickingKey, Priority::Interactive, tr("Selecting the labels"),
                  [this, from = m_picking](const Progress&) {
                      return [this, mask = withPickedLabels({.mask = from.mask}, *from.labels, from.picked).mask,
                              labels = std::make_shared<const Volume>(onlyPicked(*from.labels, from.picked))] {
                          m_pickedMask = mask;
                          m_pickedLabels = labels;
                          m_pickedLabelsChanged = true;
                          m_isPicked = true;
                          emit changed({});
                      };
                  });
}

void AddedLayers::dropUnread(LayerSettings& settings) const {
    std::erase_if(settings.overlays, [this](const OverlaySettings& each) {
        const auto found = std::ranges::find(m_overlays, each.path, &Overlay::path);
        return found != m_overlays.end() && !found->volume && !m_jobs.isPending(found->key);
    });
    if (!m_labelsPath.empty() && !m_labels && !m_jobs.isPending(m_labelsKey)) {
        settings.labels = {};
    }
    if (!m_isPicked && !m_jobs.isPending(m_pickingKey)) {
        settings.labels.picked.clear();
    }
}

std::vector<Layer> AddedLayers::layers() const {
    std::vector<Layer> ready;
    for (int index = 0; index < std::ssize(m_overlays); ++index) {
        if (const Overlay& overlay = m_overlays[index]; overlay.volume) {
            ready.push_back({{LayerKind::Overlay, index}, overlay.volume, overlay.renderVolume});
        }
    }
    if (m_labels) {
        ready.push_back({labelsLayer, m_pickedLabels ? m_pickedLabels : m_labels});
    }
    return ready;
}

std::vector<Segment> AddedLayers::shownSegments() const {
    return onlyPicked(m_segments, m_picking.picked);
}

bool AddedLayers::isCurrent() const {
    return !m_jobs.isPending(m_labelsKey) && !m_jobs.isPending(m_pickingKey) &&
           std::ranges::none_of(m_overlays, [this](const Overlay& each) { return m_jobs.isPending(each.key); });
}

} // namespace raysum
