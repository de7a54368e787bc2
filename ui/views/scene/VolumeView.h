#pragma once

#include "ui/views/View.h"
#include "ui/views/scene/Scene.h"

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

    [[nodiscard]] Drag dragFor(const QMouseEvent& press) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    struct Rendering {
        VolumeRenderParameters parameters;
        QImage image;
    };

    [[nodiscard]] Scene scene(const RenderTarget& target) const;
    [[nodiscard]] VolumeRenderParameters parameters(const RenderTarget& target) const;
    [[nodiscard]] VolumeRenderParameters screenParameters() const;
    [[nodiscard]] Rendering render(const VolumeRenderParameters& parameters, const Progress& progress);
    void renderForScreen();
    void drawVolume(const AnnotationPainter& annotator, const Scene& scene, const Rendering& rendering,
                    const QPolygonF& inFront) const;

    Rendering m_rendering;
    Rendering m_exported;             ///< Kept only from one frame of a movie to the next.
    VolumeRenderParameters m_awaited; ///< What the running timer is for.
    QTimer m_renderTimer;
    bool m_rendersSlowly = false;
    bool m_orbiting = false;
};

} // namespace raysum
