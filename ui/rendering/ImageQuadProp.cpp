#include "ui/rendering/ImageQuadProp.h"

#include "operations/display/Blending.h"
#include "ui/rendering/LayerTextures.h"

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

#include <map>

namespace raysum {
namespace {

/// Each is a program of its own, because software OpenGL runs both sides of a branch.
enum class Shader : std::uint8_t { Values, DepthCoded, Labels };

Shader shaderOf(const ShownLayer& layer) {
    if (isLabelMap(layer.blending)) {
        return Shader::Labels;
    }
    return layer.depthCoding ? Shader::DepthCoded : Shader::Values;
}

QByteArray shaderSource(const QString& name) {
    QFile file(":/shaders/" + name);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QByteArray fragmentSource(Shader shader) {
    return shaderSource(shader == Shader::Labels ? "labels.frag" : "image.frag")
        .replace("//Raysum::Variant", shader == Shader::DepthCoded ? "#define DEPTH_CODED" : "");
}

/// Sets the uniforms of one draw call, whose textures stay bound for as long as it lives.
class Uniforms {
public:
    explicit Uniforms(vtkShaderProgram& program) : m_program(program) {}
    ~Uniforms() { std::ranges::for_each(m_textures, &vtkTextureObject::Deactivate); }
    Q_DISABLE_COPY_MOVE(Uniforms)

    void set(const char* name, vtkTextureObject& texture) {
        m_textures.push_back(&texture);
        texture.Activate();
        m_program.SetUniformi(name, texture.GetTextureUnit());
    }

    void set(const char* name, int value) { m_program.SetUniformi(name, value); }
    void set(const char* name, double value) { m_program.SetUniformf(name, static_cast<float>(value)); }

    void set(const char* name, const QPointF& pair) {
        m_program.SetUniform2f(name, std::array{static_cast<float>(pair.x()), static_cast<float>(pair.y())}.data());
    }

    void set(const char* name, const QColor& color) {
        m_program.SetUniform4f(name, std::array{color.redF(), color.greenF(), color.blueF(), color.alphaF()}.data());
    }

    void set(const char* name, const QTransform& t) {
        std::array<float, 9> matrix{};
        std::ranges::transform(std::array{t.m11(), t.m12(), 0.0, t.m21(), t.m22(), 0.0, t.dx(), t.dy(), 1.0},
                               matrix.begin(), [](double entry) { return static_cast<float>(entry); });
        m_program.SetUniformMatrix3x3(name, matrix.data());
    }

private:
    vtkShaderProgram& m_program;
    std::vector<vtkTextureObject*> m_textures;
};

/// Draws one quad for each layer and lets OpenGL blend them, so that their number has no limit.
class ImageQuadProp : public vtkProp {
public:
    static ImageQuadProp* New() { VTK_STANDARD_NEW_BODY(ImageQuadProp); } // NOLINT(readability-identifier-naming)

    void attach(const ImageDrawState& drawState, std::function<void()> interopFailed) {
        m_drawState = &drawState;
        m_interopFailed = std::move(interopFailed);
    }

    int RenderOpaqueGeometry(vtkViewport* viewport) override {
        auto& window = *vtkOpenGLRenderWindow::SafeDownCast(viewport->GetVTKWindow());
        if (m_drawState->layers.empty()) {
            return 0;
        }
        if (!loadValues(window)) {
            m_interopFailed();
            return 0;
        }
        draw(window);
        return 1;
    }

    void ReleaseGraphicsResources(vtkWindow* /*window*/) override {
        m_values = {};
        m_textures.clear();
        m_hues.reset();
        m_quads.clear();
    }

private:
    struct LayerTextures {
        vtkTextureObject* values = nullptr;
        vtkTextureObject* depths = nullptr;
        ColorTexture colors;
        SegmentTexture segments;
    };

    bool loadValues(vtkOpenGLRenderWindow& window) {
        std::vector<DisplayBuffer> images;
        for (const ShownLayer& layer : m_drawState->layers) {
            images.push_back(layer.pixels);
            images.push_back(layer.depthCoding ? layer.depthCoding->pixels : DisplayBuffer());
        }
        if (!m_values.load(window, images)) {
            return false;
        }
        m_textures.resize(m_drawState->layers.size());
        for (std::size_t index = 0; LayerTextures& own : m_textures) {
            own.values = m_values[index++];
            own.depths = m_values[index++];
        }
        return true;
    }

    void draw(vtkOpenGLRenderWindow& window) {
        vtkOpenGLState* state = window.GetState();
        const vtkOpenGLState::ScopedglEnableDisable keepDepthTest(state, GL_DEPTH_TEST);
        const vtkOpenGLState::ScopedglEnableDisable keepBlending(state, GL_BLEND);
        const vtkOpenGLState::ScopedglBlendFuncSeparate keepBlendFunction(state);
        const vtkOpenGLState::ScopedglEnableDisable keepScissorTest(state, GL_SCISSOR_TEST);
        const vtkOpenGLState::ScopedglScissor keepScissor(state);
        state->vtkglDisable(GL_DEPTH_TEST);
        state->vtkglBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
        state->vtkglEnable(GL_SCISSOR_TEST);
        const QSize size(window.GetSize()[0], window.GetSize()[1]);
        const QRect clip = m_drawState->clipPixels(size);
        state->vtkglScissor(clip.x(), size.height() - clip.y() - clip.height(), clip.width(), clip.height());

        for (std::size_t index = 0; index < m_textures.size(); ++index) {
            // The bottom layer lies on black, whatever the background, and so needs no blending.
            state->SetEnumState(GL_BLEND, index > 0);
            drawLayer(window, m_drawState->layers[index], m_textures[index], index == 0);
        }
    }

    void drawLayer(vtkOpenGLRenderWindow& window, const ShownLayer& layer, LayerTextures& textures, bool isBottom) {
        const Shader shader = shaderOf(layer);
        std::unique_ptr<vtkOpenGLQuadHelper>& quad = m_quads[shader];
        if (quad) {
            window.GetShaderCache()->ReadyShaderProgram(quad->Program);
        } else {
            quad = std::make_unique<vtkOpenGLQuadHelper>(&window, shaderSource("image.vert").constData(),
                                                         fragmentSource(shader).constData(), "");
        }
        if (quad->Program == nullptr) {
            return;
        }
        vtkTextureObject& values = *textures.values;
        values.SetMagnificationFilter(m_drawState->nearest ? vtkTextureObject::Nearest : vtkTextureObject::Linear);
        values.SetMinificationFilter(values.GetMagnificationFilter());
        // Making a texture binds it, so all are made before any is bound.
        if (shader == Shader::Labels) {
            textures.segments.load(window, layer.segments);
        } else {
            textures.colors.load(window, tableColorsOf(layer));
        }
        if (layer.depthCoding && !m_hues) {
            m_hues = makeTableTexture(window, LookupTable::depthHues());
        }

        Uniforms uniforms(*quad->Program);
        uniforms.set("textureToClip", m_drawState->textureToView * QTransform(2, 0, 0, -2, -1, 1));
        uniforms.set("values", values);
        uniforms.set("opacity", layer.opacity);
        uniforms.set("alphaRule", isBottom ? QPointF(1, 0) : QPointF(0, layer.blending == Blending::Additive ? 0 : 1));
        if (shader == Shader::Labels) {
            setLabels(uniforms, layer, textures, {window.GetSize()[0], window.GetSize()[1]});
        } else {
            setColors(uniforms, layer, textures, isBottom);
        }
        quad->Render();
    }

    void setColors(Uniforms& uniforms, const ShownLayer& layer, const LayerTextures& textures, bool isBottom) const {
        const ResolvedColorMapping& mapping = layer.colorMapping;
        uniforms.set("colors", textures.colors.texture());
        uniforms.set("windowLow", mapping.window.low);
        uniforms.set("windowScale", 1 / mapping.window.width());
        uniforms.set("logGain", mapping.logGain());
        uniforms.set("lastColor", LookupTable::size - 1.0);
        uniforms.set("fadeIn", layer.blending == Blending::Translucent ? QPointF(0, 1 / textures.colors.fadeIn())
                                                                       : QPointF(1, 0));
        const QColor ground = layer.blending == Blending::Opaque ? m_drawState->background : QColor(Qt::black);
        uniforms.set("missingColor", isBottom ? ground : QColor(0, 0, 0, 0));
        if (const std::optional<DepthCoding>& coding = layer.depthCoding) {
            uniforms.set("depths", *textures.depths);
            uniforms.set("hues", *m_hues);
            uniforms.set("depthLow", coding->range.low);
            uniforms.set("depthScale", coding->range.width() != 0 ? 1 / coding->range.width() : 0);
            uniforms.set("ground", mapping.colors.inverted ? 1.0 : 0.0);
            uniforms.set("nearest", static_cast<int>(m_drawState->nearest));
        }
    }

    void setLabels(Uniforms& uniforms, const ShownLayer& layer, const LayerTextures& textures, QSize size) const {
        const QTransform toTexture =
            (m_drawState->textureToView * QTransform::fromScale(size.width(), size.height())).inverted();
        uniforms.set("segments", textures.segments.texture());
        uniforms.set("segmentCount", static_cast<int>(layer.segments.size()));
        uniforms.set("outlined", static_cast<int>(layer.blending == Blending::LabelOutlines));
        uniforms.set("outlineX", m_drawState->outlinePixels * QPointF(toTexture.m11(), toTexture.m12()));
        uniforms.set("outlineY", m_drawState->outlinePixels * QPointF(toTexture.m21(), toTexture.m22()));
    }

    const ImageDrawState* m_drawState = nullptr;
    std::function<void()> m_interopFailed;
    std::map<Shader, std::unique_ptr<vtkOpenGLQuadHelper>> m_quads;
    ValueTextures m_values;
    std::vector<LayerTextures> m_textures;
    TexturePtr m_hues;
};

} // namespace

void addImageQuadProp(vtkRenderer& renderer, const ImageDrawState& drawState, std::function<void()> interopFailed) {
    const auto prop = vtkSmartPointer<ImageQuadProp>::New();
    prop->attach(drawState, std::move(interopFailed));
    renderer.AddViewProp(prop);
}

} // namespace raysum
