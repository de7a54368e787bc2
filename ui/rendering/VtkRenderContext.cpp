#include "ui/rendering/VtkRenderContext.h"

#include "ui/rendering/ImageQuadProp.h"

#include <vtk_glad.h>

#include <vtkGenericOpenGLRenderWindow.h>
#include <vtkOpenGLFramebufferObject.h>
#include <vtkOpenGLShaderCache.h>
#include <vtkOpenGLState.h>
#include <vtkRenderer.h>
#include <vtkUnsignedCharArray.h>

#include <QOpenGLContext>

namespace raysum {

struct VtkRenderContext::Vtk {
    vtkNew<vtkGenericOpenGLRenderWindow> window;
    vtkNew<vtkRenderer> image;
    vtkNew<vtkRenderer> volume;

    [[nodiscard]] QSize size() const { return {window->GetSize()[0], window->GetSize()[1]}; }

    /// Others use the context too, so what VTK remembers of it is out of date.
    [[nodiscard]] vtkOpenGLState& freshState() const {
        window->GetShaderCache()->ReleaseCurrentShader();
        window->GetState()->Reset();
        return *window->GetState();
    }

    void render(const vtkRenderer* renderer, QSize size) const {
        freshState().vtkglDepthFunc(GL_LEQUAL);
        image->SetDraw(static_cast<vtkTypeBool>(renderer == image));
        volume->SetDraw(static_cast<vtkTypeBool>(renderer == volume));
        window->SetSize(size.width(), size.height());
        window->Render();
    }
};

VtkRenderContext::VtkRenderContext(std::function<void()> interopFailed) : m_vtk(std::make_unique<Vtk>()) {
    vtkGenericOpenGLRenderWindow& window = *m_vtk->window;
    window.SetOpenGLSymbolLoader(
        [](void* context, const char* name) { return static_cast<QOpenGLContext*>(context)->getProcAddress(name); },
        QOpenGLContext::currentContext());
    window.SetOwnContext(0);
    window.SetIsCurrent(true);
    window.SetReadyForRendering(true);
    window.SetMultiSamples(0);
    window.SwapBuffersOff();
    window.OpenGLInitContext();
    window.AddRenderer(m_vtk->image);
    window.AddRenderer(m_vtk->volume);
    m_vtk->volume->SetBackgroundAlpha(0);
    addImageQuadProp(*m_vtk->image, m_drawState, std::move(interopFailed));
}

VtkRenderContext::~VtkRenderContext() {
    (void)m_vtk->freshState();
    m_vtk->window->Finalize();
}

void VtkRenderContext::draw(const ImageDrawState& drawState, QSize size) {
    if (drawState == m_drawState && size == m_vtk->size() && m_vtk->image->GetDraw() != 0) {
        return;
    }
    m_drawState = drawState;
    m_vtk->image->SetBackground(drawState.background.redF(), drawState.background.greenF(),
                                drawState.background.blueF());
    m_vtk->image->SetBackgroundAlpha(drawState.background.alphaF());
    m_vtk->render(m_vtk->image, size);
}

void VtkRenderContext::draw(std::span<const VolumeRenderParameters> layers, std::size_t index, const QRect& tile) {
    (void)m_vtk->freshState();
    m_volumes.show(*m_vtk->volume, layers, index, tile);
    m_vtk->render(m_vtk->volume, tile.size());
}

void VtkRenderContext::blit() {
    vtkOpenGLState& state = m_vtk->freshState();
    state.PushReadFramebufferBinding();
    m_vtk->window->GetRenderFramebuffer()->Bind(GL_READ_FRAMEBUFFER);
    m_vtk->window->GetRenderFramebuffer()->ActivateReadBuffer(0);
    const QSize size = m_vtk->size();
    state.vtkglBlitFramebuffer(0, 0, size.width(), size.height(), 0, 0, size.width(), size.height(),
                               GL_COLOR_BUFFER_BIT, GL_NEAREST);
    state.PopReadFramebufferBinding();
}

QImage VtkRenderContext::read() {
    QImage image(m_vtk->size(), QImage::Format_RGBA8888_Premultiplied);
    if (!image.isNull()) {
        const vtkNew<vtkUnsignedCharArray> bytes;
        bytes->SetNumberOfComponents(4);
        bytes->SetArray(image.bits(), image.sizeInBytes(), /*save=*/1);
        m_vtk->window->GetRGBACharPixelData(0, 0, image.width() - 1, image.height() - 1, /*front=*/0, bytes);
    }
    return std::move(image).flipped();
}

void leaveCurrentContext() {
    if (QOpenGLContext* current = QOpenGLContext::currentContext()) {
        current->doneCurrent();
    }
}

} // namespace raysum
