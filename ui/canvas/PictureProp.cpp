#include "ui/canvas/PictureProp.h"

#include "core/Error.h"
#include "gpu/InteropTexture.h"
#include "ui/picture/ColourTable.h"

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

class PictureProp : public vtkProp {
public:
    static PictureProp* New() { VTK_STANDARD_NEW_BODY(PictureProp); } // NOLINT(readability-identifier-naming)

    void attach(const Stage& stage, std::function<void()> interopFailed) {
        m_stage = &stage;
        m_interopFailed = std::move(interopFailed);
    }

    int RenderOpaqueGeometry(vtkViewport* viewport) override {
        auto& window = *vtkOpenGLRenderWindow::SafeDownCast(viewport->GetVTKWindow());
        if (!m_stage->pixels.data || !loadValues(window)) {
            return 0;
        }
        loadColours(window);
        draw(window);
        return 1;
    }

    void ReleaseGraphicsResources(vtkWindow* /*window*/) override {
        m_interop.reset(); // Before its texture.
        m_values = nullptr;
        m_colours = nullptr;
        m_quad.reset();
        m_loaded.reset();
    }

private:
    bool loadValues(vtkOpenGLRenderWindow& window) {
        const Pixels& pixels = m_stage->pixels;
        if (pixels.data == m_loaded) {
            return true;
        }
        m_loaded.reset();
        if (const QSize size(pixels.width, pixels.height); !m_values || size != m_size) {
            m_interop.reset();
            m_values = makeTexture(window, size, 1, VTK_FLOAT);
            m_size = size;
        }
        if (pixels.memory == Memory::Host) {
            m_interop.reset();
            upload(*m_values, GL_RED, GL_FLOAT, pixels.data.get());
        } else if (!fillOnDevice(pixels)) {
            m_interopFailed();
            return false;
        }
        m_loaded = pixels.data;
        return true;
    }

    bool fillOnDevice(const Pixels& pixels) {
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

    void loadColours(vtkOpenGLRenderWindow& window) {
        if (m_colours && m_shading == m_stage->colouring.shading) {
            return;
        }
        if (!m_colours) {
            m_colours = makeTexture(window, {ColourTable::size, 1}, 4, VTK_UNSIGNED_CHAR);
        }
        m_shading = m_stage->colouring.shading;
        upload(*m_colours, GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV, ColourTable(m_shading).data());
    }

    void draw(vtkOpenGLRenderWindow& window) {
        if (m_quad) {
            window.GetShaderCache()->ReadyShaderProgram(m_quad->Program);
        } else {
            m_quad = std::make_unique<vtkOpenGLQuadHelper>(&window, shaderSource("picture.vert").constData(),
                                                           shaderSource("picture.frag").constData(), "");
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
        const QRect clip = m_stage->clipPixels({size[0], size[1]});
        state->vtkglScissor(clip.x(), size[1] - clip.y() - clip.height(), clip.width(), clip.height());

        m_values->SetMagnificationFilter(m_stage->nearest ? vtkTextureObject::Nearest : vtkTextureObject::Linear);
        m_values->SetMinificationFilter(m_values->GetMagnificationFilter());
        m_values->Activate();
        m_colours->Activate();
        setUniforms(*m_quad->Program);
        m_quad->Render();
        m_colours->Deactivate();
        m_values->Deactivate();
    }

    void setUniforms(vtkShaderProgram& program) const {
        const QTransform t = m_stage->textureToView * QTransform(2, 0, 0, -2, -1, 1);
        std::array<float, 9> matrix{};
        std::ranges::transform(std::array{t.m11(), t.m12(), 0.0, t.m21(), t.m22(), 0.0, t.dx(), t.dy(), 1.0},
                               matrix.begin(), [](double entry) { return static_cast<float>(entry); });
        const QColor& background = m_stage->background;
        const std::array missing{background.redF(), background.greenF(), background.blueF()};
        program.SetUniformMatrix3x3("textureToClip", matrix.data());
        program.SetUniformi("values", m_values->GetTextureUnit());
        program.SetUniformi("colours", m_colours->GetTextureUnit());
        program.SetUniformf("windowLow", static_cast<float>(m_stage->colouring.window.low));
        program.SetUniformf("windowScale", static_cast<float>(1 / m_stage->colouring.window.width()));
        program.SetUniformf("lastColour", ColourTable::size - 1);
        program.SetUniform3f("missingColour", missing.data());
    }

    const Stage* m_stage = nullptr;
    std::function<void()> m_interopFailed;
    std::unique_ptr<vtkOpenGLQuadHelper> m_quad;
    vtkSmartPointer<vtkTextureObject> m_colours;
    Shading m_shading;
    vtkSmartPointer<vtkTextureObject> m_values;
    QSize m_size;
    std::shared_ptr<const float> m_loaded;
    std::unique_ptr<InteropTexture> m_interop;
};

} // namespace

void addPictureProp(vtkRenderer& renderer, const Stage& stage, std::function<void()> interopFailed) {
    const auto prop = vtkSmartPointer<PictureProp>::New();
    prop->attach(stage, std::move(interopFailed));
    renderer.AddViewProp(prop);
}

} // namespace raysum
