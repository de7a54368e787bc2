#pragma once

#include "io/LoadReport.h"
#include "io/SourceSettings.h"
#include "operations/settings/LayerSettings.h"
#include "ui/model/JobRunner.h"
#include "ui/model/Layer.h"

namespace raysum {

/// The overlays and the labels of the open volume, and the mask of the picked labels. It reads what the settings name,
/// with the document's jobs.
class AddedLayers : public QObject {
    Q_OBJECT

public:
    /// What they are placed on.
    struct Base {
        const ImageGeometry& geometry;
        const SourceSettings& source;
        const LoadReport& report;
        const std::shared_ptr<const Volume>& mask;
    };

    /// It uses the keys of `jobs` from `firstKey` down.
    AddedLayers(JobRunner& jobs, int firstKey);

    /// Starts to read what is new, and drops what is no longer named. Returns whether the layers are now others.
    bool update(const LayerSettings& settings, const Base& base);
    /// For a base on another grid.
    void clear();

    /// Takes out of `settings` what has failed, or was cancelled.
    void dropUnread(LayerSettings& settings) const;

    /// Those that are ready, bottom first.
    [[nodiscard]] std::vector<Layer> layers() const;
    [[nodiscard]] const std::vector<Segment>& segments() const { return m_segments; }
    /// Those that are drawn: the picked ones, if any are.
    [[nodiscard]] std::vector<Segment> shownSegments() const;
    /// The part of the base's mask that has a picked label. Null with none picked, and until the first one is made.
    [[nodiscard]] const std::shared_ptr<const Volume>& pickedMask() const { return m_pickedMask; }
    [[nodiscard]] bool isCurrent() const;

signals:
    /// A layer has been read, or the mask made.
    void changed(const std::vector<std::string>& warnings);

private:
    struct Overlay {
        std::string path;
        int key = 0; ///< Of the job that reads it.
        ImageGeometry stored;
        std::shared_ptr<const Volume> volume;
        std::shared_ptr<const RenderVolume> renderVolume;
    };

    /// What a mask of picked labels is made from.
    struct Picking {
        std::vector<std::int64_t> picked;
        std::shared_ptr<const Volume> labels;
        std::shared_ptr<const Volume> mask;

        bool operator==(const Picking&) const = default;
    };

    bool updateOverlays(const std::vector<OverlaySettings>& wanted, const Base& base);
    Overlay readOverlay(const std::string& path, const Base& base);
    bool updateLabels(const std::string& path, const Base& base);
    bool followSpacing(const Base& base);
    void updatePicking(Picking picking);

    JobRunner& m_jobs;
    int m_labelsKey;
    int m_pickingKey;
    int m_lastKey;
    std::optional<ImageGeometry> m_placedOn; ///< None after a read, which may have begun with another spacing.
    std::vector<Overlay> m_overlays;         ///< In the order of the settings.
    std::string m_labelsPath;
    std::shared_ptr<const Volume> m_labels;
    std::vector<Segment> m_segments;
    Picking m_picking;
    bool m_isPicked = true; ///< Whether the mask is that of `m_picking`.
    std::shared_ptr<const Volume> m_pickedMask;
    std::shared_ptr<const Volume> m_pickedLabels;
    bool m_pickedLabelsChanged = false;
};

} // namespace raysum
