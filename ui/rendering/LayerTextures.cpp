#include "ui/rendering/LayerTextures.h"

#include "core/Error.h"
#include "gpu/interop/InteropTexture.h"
#include "operations/display/Blending.h"

#include <vtk_glad.h>

#include <vtkOpenGLRenderWindow.h>
#include <vtkOpenGLState.h>
#include <vtkTextureObject.h>

namespace raysum {
namespace {

TexturePtr makeTexture(vtkOpenGLRenderWindow& window, QSize size, int components, int type) {
    TexturePtr texture(vtkTextureObject::New(), [](vtkTextureObject* object) { object->Delete(); });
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

} // namespace

bool ValueTexture::load(vtkOpenGLRenderWindow& window, const DisplayBuffer& pixels) {
    if (pixels.data == m_loaded) {
        return true;
    }
    m_loaded.reset();
    if (const QSize size(pixels.width, pixels.height); !m_texture || size != m_size) {
        m_interop.reset();
        m_texture = makeTexture(window, size, 1, VTK_FLOAT);
        m_size = size;
    }
    if (pixels.memory == MemorySpace::Host) {
        m_interop.reset();
        upload(*m_texture, GL_RED, GL_FLOAT, pixels.data.get());
    } else if (!fillOnDevice(pixels)) {
        return false;
    }
    m_loaded = pixels.data;
    return true;
}

bool ValueTexture::fillOnDevice(const DisplayBuffer& pixels) {
    try {
        if (!m_interop) {
            m_interop = tryRegisterTexture(m_texture->GetHandle());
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

TexturePtr makeTableTexture(vtkOpenGLRenderWindow& window, const LookupTable& table) {
    TexturePtr texture = makeTexture(window, {LookupTable::size, 1}, 4, VTK_UNSIGNED_CHAR);
    upload(*texture, GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV, table.data());
    return texture;
}

void ColorTexture::load(vtkOpenGLRenderWindow& window, const ColorMapping& colors) {
    if (!m_texture || m_colors != colors) {
        const LookupTable table(colors);
        m_texture = makeTableTexture(window, table);
        m_colors = colors;
        m_fadeIn = fadeInFraction(table);
    }
}

void SegmentTexture::load(vtkOpenGLRenderWindow& window, const std::vector<Segment>& segments) {
    constexpr int longestRow = 4096;
    std::vector<float> texels;
    for (const Segment& segment : segments) {
        texels.push_back(static_cast<float>(segment.label));
        texels.push_back(static_cast<float>(segment.color.value_or(~0U) & 0xffffffU)); // A float holds 24 bits.
    }
    const int count = std::max(1, static_cast<int>(segments.size()));
    const QSize size(std::min(count, longestRow), (count + longestRow - 1) / longestRow);
    texels.resize(std::size_t{2} * size.width() * size.height());
    if (texels != m_texels) {
        m_texture = makeTexture(window, size, 2, VTK_FLOAT);
        upload(*m_texture, GL_RG, GL_FLOAT, texels.data());
        m_texels = std::move(texels);
    }
}

} // namespace raysum
