#pragma once

#include "ui/rendering/AnnotationOverlay.h"
#include "ui/rendering/ImageDrawState.h"

#include <QRhiWidget>

namespace raysum {

/// Chooses the OpenGL that render widgets need. Call it before QApplication exists.
void prepareOpenGl();

/// Whether render widgets can work. Call it after QApplication exists.
bool hasUsableOpenGl();

/// Shows an image, drawn by VTK, under an overlay. All render widgets of a window draw in that window's own OpenGL
/// context, because changing contexts costs more than the drawing does.
class RenderWidget : public QRhiWidget {
    Q_OBJECT

public:
    explicit RenderWidget(QWidget* parent);
    ~RenderWidget() override;

    // Both are shown by the next frame, which update() asks for.
    void setDrawState(const ImageDrawState& drawState) { m_drawState = drawState; }
    [[nodiscard]] AnnotationOverlay& overlay() { return m_overlay; }

signals:
    /// The last moment to change the draw state and the overlay for this frame.
    void aboutToDraw();
    void interopFailed();

protected:
    void render(QRhiCommandBuffer* commands) override;
    void releaseResources() override;

private:
    struct GlResources;

    ImageDrawState m_drawState;
    AnnotationOverlay m_overlay;
    std::unique_ptr<GlResources> m_resources;
};

} // namespace raysum
