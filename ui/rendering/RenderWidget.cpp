#include "ui/rendering/RenderWidget.h"

#include "ui/rendering/VtkRenderContext.h"

#include <rhi/qrhi.h>

#include <QOpenGLContext>
#include <QOpenGLFunctions>
#include <QOpenGLTexture>
#include <QOpenGLTextureBlitter>

namespace raysum {

void prepareOpenGl() {
    QSurfaceFormat format;
    format.setRenderableType(QSurfaceFormat::OpenGL);
    format.setVersion(3, 2);
    format.setProfile(QSurfaceFormat::CoreProfile);
    format.setAlphaBufferSize(0); // With one, a compositor would let the desktop show through.
    // Otherwise nobody learns that the driver has reset the card, and the context stays dead.
    format.setOption(QSurfaceFormat::ResetNotification);
    QSurfaceFormat::setDefaultFormat(format);
}

bool hasUsableOpenGl() {
    QOpenGLContext context;
    return context.create() && context.format().version() >= std::pair(3, 2);
}

struct RenderWidget::GlResources {
    explicit GlResources(std::function<void()> interopFailed) : vtk(std::move(interopFailed)) { blitter.create(); }

    VtkRenderContext vtk;
    QOpenGLTexture annotations{QOpenGLTexture::Target2D};
    QOpenGLTextureBlitter blitter;

    void loadAnnotations(AnnotationOverlay& overlay) {
        const QImage& image = overlay.image();
        QRect rows = overlay.takeChange();
        if (!annotations.isStorageAllocated() || QSize(annotations.width(), annotations.height()) != image.size()) {
            annotations.destroy();
            annotations.setFormat(QOpenGLTexture::RGBA8_UNorm);
            annotations.setSize(image.width(), image.height());
            annotations.setMinMagFilters(QOpenGLTexture::Nearest, QOpenGLTexture::Nearest);
            annotations.allocateStorage();
            rows = image.rect();
        }
        if (!rows.isEmpty()) {
            annotations.setData(0, rows.top(), 0, rows.width(), rows.height(), 1, QOpenGLTexture::BGRA,
                                QOpenGLTexture::UInt32_RGBA8_Rev, image.scanLine(rows.top()));
        }
    }

    void drawAnnotations(QSize size) {
        QOpenGLFunctions& gl = *QOpenGLContext::currentContext()->functions();
        gl.glViewport(0, 0, size.width(), size.height());
        for (const GLenum test : {GL_SCISSOR_TEST, GL_DEPTH_TEST, GL_CULL_FACE}) {
            gl.glDisable(test);
        }
        gl.glEnable(GL_BLEND);
        gl.glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
        gl.glActiveTexture(GL_TEXTURE0);
        blitter.bind();
        blitter.blit(annotations.textureId(), QMatrix4x4(), QOpenGLTextureBlitter::OriginTopLeft);
        blitter.release();
    }
};

RenderWidget::RenderWidget(QWidget* parent) : QRhiWidget(parent) {
    setApi(Api::OpenGL);
    setAttribute(Qt::WA_TransparentForMouseEvents);
}

RenderWidget::~RenderWidget() {
    RenderWidget::releaseResources();
}

void RenderWidget::render(QRhiCommandBuffer* commands) {
    emit aboutToDraw();
    const QSize size = renderTarget()->pixelSize();
    commands->beginPass(renderTarget(), Qt::black, {1, 0}, nullptr, QRhiCommandBuffer::ExternalContent);
    commands->beginExternal();
    if (!m_resources) {
        m_resources = std::make_unique<GlResources>([this] { emit interopFailed(); });
        // In a new context Qt has listed the window's textures before this one existed, and shows it a frame later.
        QMetaObject::invokeMethod(this, qOverload<>(&QWidget::update), Qt::QueuedConnection);
    }
    m_resources->vtk.draw(m_drawState, size);
    m_resources->vtk.blit();
    if (!m_overlay.image().isNull()) {
        m_resources->loadAnnotations(m_overlay);
        m_resources->drawAnnotations(size);
    }
    commands->endExternal();
    commands->endPass();
}

void RenderWidget::releaseResources() {
    if (m_resources) {
        if (!rhi()->makeThreadLocalNativeContextCurrent()) {
            leaveCurrentContext();
        }
        m_resources.reset();
        // Qt makes a new context, but asks no widget to draw in it.
        QMetaObject::invokeMethod(this, qOverload<>(&QWidget::update), Qt::QueuedConnection);
    }
}

} // namespace raysum
