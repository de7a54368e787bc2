#include "ui/rendering/ImageQuadProp.h"

#include "core/Error.h"
#include "gpu/interop/InteropTexture.h"
#include "operations/display/LookupTable.h"

#include <vtk_glad.h>

#include <vtkObjectFactory.h>
#include <vtkOpenGLQuadHelper.h>
#include <vtkOpenGLRenderWindow.h>
#include <vtkOpenGLShaderCache.h>
#include <vtkOpenGLState.h>
#include <vtkProp.h>
#include <vtkRenderer.h>
#include <vtkShaderProgram.h>
#include <vtkTextureObject.h>

#include <QFile>

namespace raysum {
namespace {

QByteArray shaderSource(const QString& name) {
    QFile file(":/shaders/" + name);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

vtkSmartPointer<vtkTextureObject> makeTexture(vtkOpenGLRenderWindow& window, QSize size, int components, int type) {
    auto texture = vtkSmartPointer<vtkTextureObject>::New();
    texture->SetContext(&window);
    texture->SetWrapS(vtkTextureObject::ClampToEdge);
    texture->SetWrapT(vtkTextureObject::ClampToEdge);
    texture->Allocate2D(size.width(), size.height(), components, type);
    return texture;
}

void upload(vtkTextureObject& texture, GLenum format, GLenum type, const void* data) {
    texture.Activate();
    texture.GetContext()->GetState()->vtkglPixelStorei(GL_UNPACK_ALIGNMENT, 4);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, static_cast<GLsizei>(texture.GetWidth()),
                    static_cast<GLsizei>(texture.GetHeight()), format, type, data);
    texture.Deactivate();
}

class ImageQuadProp : public vtkProp {
public:
    static ImageQuadProp* New() { VTK_STANDARD_NEW_BODY(ImageQuadProp); } // NOLINT(readability-identifier-naming)

    void attach(const ImageDrawState& drawState, std::function<void()> interopFailed) {
        m_drawState = &drawState;
        m_interopFailed = std::move(interopFailed);
    }

    int RenderOpaqueGeometry(vtkViewport* viewport) override {
        auto& window = *vtkOpenGLRenderWindow::SafeDownCast(viewport->GetVTKWindow());
        if (!m_drawState->pixels.data || !loadValues(window)) {
            return 0;
        }
        loadColors(window);
        draw(window);
        return 1;
    }

    void ReleaseGraphicsResources(vtkWindow* /*window*/) override {
        m_interop.reset(); // Before its texture.
        m_values = nullptr;
        m_colors = nullptr;
        m_quad.reset();
        m_loaded.reset();
    }

private:
    bool loadValues(vtkOpenGLRenderWindow& window) {
        const DisplayBuffer& pixels = m_drawState->pixels;
        if (pixels.data == m_loaded) {
            return true;
        }
        m_loaded.reset();
        if (const QSize size(pixels.width, pixels.height); !m_values || size != m_size) {
            m_interop.reset();
            m_values = makeTexture(window, size, 1, VTK_FLOAT);
            m_size = size;
        }
        if (pixels.memory == MemorySpace::Host) {
            m_interop.reset();
            upload(*m_values, GL_RED, GL_FLOAT, pixels.data.get());
        } else if (!fillOnDevice(pixels)) {
            m_interopFailed();
            return false;
        }
        m_loaded = pixels.data;
        return true;
    }

    bool fillOnDevice(const DisplayBuffer& pixels) {
        try {
            if (!m_interop) {
                m_interop = tryRegisterTexture(m_values->GetHandle());
            }
            if (m_interop) {
                m_interop->fill(pixels);
            }
        } catch (const DeviceError&) {
            // If the device itself has failed, the next projection says so.
            m_interop.reset();
        }
        return m_interop != nullptr;
    }

    void loadColors(vtkOpenGLRenderWindow& window) {
        if (m_colors && m_colorMapping == m_drawState->colorMapping.colors) {
            return;
        }
        if (!m_colors) {
            m_colors = makeTexture(window, {LookupTable::size, 1}, 4, VTK_UNSIGNED_CHAR);
        }
        m_colorMapping = m_drawState->colorMapping.colors;
        upload(*m_colors, GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV, LookupTable(m_colorMapping).data());
    }

    void draw(vtkOpenGLRenderWindow& window) {
        if (m_quad) {
            window.GetShaderCache()->ReadyShaderProgram(m_quad->Program);
        } else {
            m_quad = std::make_unique<vtkOpenGLQuadHelper>(&window, shaderSource("image.vert").constData(),
                                                           shaderSource("image.frag").constData(), "");
        }
        if (m_quad->Program == nullptr) {
            return;
        }
        vtkOpenGLState* state = window.GetState();
        const vtkOpenGLState::ScopedglEnableDisable keepDepthTest(state, GL_DEPTH_TEST);
        const vtkOpenGLState::ScopedglEnableDisable keepBlending(state, GL_BLEND);
        const vtkOpenGLState::ScopedglEnableDisable keepScissorTest(state, GL_SCISSOR_TEST);
        const vtkOpenGLState::ScopedglScissor keepScissor(state);
        state->vtkglDisable(GL_DEPTH_TEST);
        state->vtkglDisable(GL_BLEND);
        state->vtkglEnable(GL_SCISSOR_TEST);
        const int* size = window.GetSize();
        const QRect clip = m_drawState->clipPixels({size[0], size[1]});
        state->vtkglScissor(clip.x(), size[1] - clip.y() - clip.height(), clip.width(), clip.height());

        m_values->SetMagnificationFilter(m_drawState->nearest ? vtkTextureObject::Nearest : vtkTextureObject::Linear);
        m_values->SetMinificationFilter(m_values->GetMagnificationFilter());
        m_values->Activate();
        m_colors->Activate();
        setUniforms(*m_quad->Program);
        m_quad->Render();
        m_colors->Deactivate();
        m_values->Deactivate();
    }

    void setUniforms(vtkShaderProgram& program) const {
        const QTransform t = m_drawState->textureToView * QTransform(2, 0, 0, -2, -1, 1);
        std::array<float, 9> matrix{};
        std::ranges::transform(std::array{t.m11(), t.m12(), 0.0, t.m21(), t.m22(), 0.0, t.dx(), t.dy(), 1.0},
                               matrix.begin(), [](double entry) { return static_cast<float>(entry); });
        const QColor& background = m_drawState->background;
        const std::array missing{background.redF(), background.greenF(), background.blueF()};
        program.SetUniformMatrix3x3("textureToClip", matrix.data());
        program.SetUniformi("values", m_values->GetTextureUnit());
        program.SetUniformi("colors", m_colors->GetTextureUnit());
        program.SetUniformf("windowLow", static_cast<float>(m_drawState->colorMapping.window.low));
        program.SetUniformf("windowScale", static_cast<float>(1 / m_drawState->colorMapping.window.width()));
        program.SetUniformf("logGain", static_cast<float>(m_drawState->colorMapping.logGain()));
        program.SetUniformf("lastColor", LookupTable::size - 1);
        program.SetUniform3f("missingColor", missing.data());
    }

    const ImageDrawState* m_drawState = nullptr;
    std::function<void()> m_interopFailed;
    std::unique_ptr<vtkOpenGLQuadHelper> m_quad;
    vtkSmartPointer<vtkTextureObject> m_colors;
    ColorMapping m_colorMapping;
    vtkSmartPointer<vtkTextureObject> m_values;
    QSize m_size;
    std::shared_ptr<const float> m_loaded;
    std::unique_ptr<InteropTexture> m_interop;
};

} // namespace

void addImageQuadProp(vtkRenderer& renderer, const ImageDrawState& drawState, std::function<void()> interopFailed) {
    const auto prop = vtkSmartPointer<ImageQuadProp>::New();
    prop->attach(drawState, std::move(interopFailed));
    renderer.AddViewProp(prop);
}

} // namespace raysum
