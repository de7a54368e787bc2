#include "ui/canvas/Canvas.h"

#include "core/Error.h"
#include "core/Formatted.h"
#include "ui/canvas/PictureProp.h"

#include <QVTKOpenGLNativeWidget.h>
#include <vtkGenericOpenGLRenderWindow.h>
#include <vtkRenderer.h>
#include <vtkTextureObject.h>
#include <vtkUnsignedCharArray.h>

#include <QApplication>
#include <QOpenGLContext>
#include <QVBoxLayout>

namespace raysum {

void prepareOpenGl() {
    QSurfaceFormat format = QVTKOpenGLNativeWidget::defaultFormat();
    format.setSamples(0);
    format.setAlphaBufferSize(0); // With one, a compositor would let the desktop show through.
    QSurfaceFormat::setDefaultFormat(format);
    QApplication::setAttribute(Qt::AA_ShareOpenGLContexts);
}

void requireOpenGl() {
    QOpenGLContext context;
    if (!context.create() || context.format().version() < std::pair(3, 2)) {
        throw Error("this display has no OpenGL 3.2; install your graphics driver, or Mesa for software OpenGL");
    }
}

struct Canvas::Vtk {
    vtkNew<vtkGenericOpenGLRenderWindow> window;
    vtkNew<vtkRenderer> picture;
    vtkNew<vtkRenderer> volume;
    std::unique_ptr<QVTKOpenGLNativeWidget> widget;

    /// Renders one of the renderers without touching what is on the screen.
    QImage capture(vtkRenderer& renderer, QSize size, QImage::Format format) const {
        if (!widget->isValid()) {
            (void)widget->grabFramebuffer(); // Makes the context of a widget that was never shown.
        }
        window->MakeCurrent();
        if (const int limit = vtkTextureObject::GetMaximumTextureSize(window);
            std::max(size.width(), size.height()) > limit) {
            throw Error(formatted("this graphics card draws at most {} pixels along a side", limit));
        }
        const QSize onScreen(window->GetSize()[0], window->GetSize()[1]);
        picture->DrawOff();
        renderer.DrawOn();
        window->SwapBuffersOff();
        window->SetSize(size.width(), size.height());
        window->Render();

        QImage image(size, format);
        if (!image.isNull()) {
            const vtkNew<vtkUnsignedCharArray> bytes;
            bytes->SetNumberOfComponents(4);
            bytes->SetArray(image.bits(), image.sizeInBytes(), /*save=*/1);
            window->GetRGBACharPixelData(0, 0, size.width() - 1, size.height() - 1, /*front=*/0, bytes);
        }
        window->SetSize(onScreen.width(), onScreen.height());
        window->SwapBuffersOn();
        volume->DrawOff();
        picture->DrawOn();
        if (image.isNull()) {
            throw Error(formatted("a picture of {}x{} does not fit in memory", size.width(), size.height()));
        }
        return std::move(image).flipped();
    }
};

Canvas::Canvas(QWidget* parent) : QWidget(parent), m_vtk(std::make_unique<Vtk>()) {
    m_vtk->window->SetMultiSamples(0);
    m_vtk->window->AddRenderer(m_vtk->picture);
    m_vtk->window->AddRenderer(m_vtk->volume);
    m_vtk->picture->SetBackgroundAlpha(1);
    m_vtk->volume->SetBackgroundAlpha(0);
    m_vtk->volume->DrawOff();
    addPictureProp(*m_vtk->picture, m_stage, [this] { emit interopFailed(); });

    m_vtk->widget = std::make_unique<QVTKOpenGLNativeWidget>(m_vtk->window.Get(), this);
    m_vtk->widget->setFocusPolicy(Qt::NoFocus);
    connect(m_vtk->widget.get(), &QOpenGLWidget::frameSwapped, this, &Canvas::frameSwapped);
    setAttribute(Qt::WA_TransparentForMouseEvents);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_vtk->widget.get());
}

Canvas::~Canvas() = default;

void Canvas::present(const Stage& stage) {
    if (stage != m_stage) {
        m_stage = stage;
        draw();
    }
}

void Canvas::draw() {
    const QColor& background = m_stage.background;
    m_vtk->picture->SetBackground(background.redF(), background.greenF(), background.blueF());
    if (m_vtk->widget->isValid()) {
        m_vtk->window->Render();
    }
}

QImage Canvas::capture(const Stage& stage, QSize size) {
    const auto restore = qScopeGuard([this, shown = std::exchange(m_stage, stage)] {
        m_stage = shown;
        draw();
    });
    m_vtk->picture->SetBackground(stage.background.redF(), stage.background.greenF(), stage.background.blueF());
    return m_vtk->capture(*m_vtk->picture, size, QImage::Format_RGBX8888).convertToFormat(QImage::Format_RGB32);
}

QImage Canvas::capture(const VolumeShot& shot) {
    const auto restore = qScopeGuard([this] { draw(); });
    setUpVolumeShot(*m_vtk->volume, shot, m_shot);
    m_shot = shot; // Also keeps the voxels alive, which VTK only borrows.
    return m_vtk->capture(*m_vtk->volume, shot.size, QImage::Format_RGBA8888_Premultiplied)
        .convertToFormat(QImage::Format_ARGB32_Premultiplied);
}

} // namespace raysum
