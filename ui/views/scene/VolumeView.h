#pragma once

#include "ui/views/Legend.h"
#include "ui/views/View.h"
#include "ui/views/scene/Scene.h"
#include "ui/views/scene/VolumeRendering.h"

#include <QTimer>

namespace raysum {

/// The rendered volume, the rays, the current slice, and the live projection on a detector behind them.
/// Rendering a volume is slow, so it is kept as an image for as long as only the rays change.
class VolumeView : public View {
    Q_OBJECT

public:
    explicit VolumeView(Session& session);

    [[nodiscard]] bool isUpToDate() const override { return !m_renderTimer.isActive(); }

    /// Where things lie on the screen. There must be a volume.
    [[nodiscard]] Scene scene() const { return scene(screenTarget()); }

signals:
    void volumeRendered();

protected:
    [[nodiscard]] ImageDrawState drawState(const RenderTarget& target) const override;
    void annotate(const AnnotationPainter& annotator, const RenderTarget& target) override;
    [[nodiscard]] double annotationShare() const override { return 0.9; }
    void refresh() override;
    [[nodiscard]] int shownTime(const RenderTarget& target) const override;

    [[nodiscard]] Drag dragFor(const QMouseEvent& press) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    [[nodiscard]] Scene scene(const RenderTarget& target) const;
    [[nodiscard]] VolumeLayers volumeLayers(const RenderTarget& target);
    [[nodiscard]] VolumeLayers screenLayers();
    [[nodiscard]] VolumeRendering render(const VolumeLayers& layers, const VolumeRendering& before,
                                         const Progress& progress);
    void renderForScreen();
    void drawVolume(const AnnotationPainter& annotator, const Scene& scene, const VolumeRendering& rendering,
                    const QPolygonF& inFront) const;

    VolumeRendering m_rendering;
    VolumeRendering m_exported; ///< Kept only from one frame of a movie to the next.
    VolumeLayers m_awaited;     ///< What the running timer is for.
    LabelRenderVolume m_labels;
    LookupTableCache m_tables;
    QTimer m_renderTimer;
    int m_renderedTime = 0;
    bool m_rendersSlowly = false;
    bool m_orbiting = false;
};

} // namespace raysum
