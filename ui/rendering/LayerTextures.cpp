#include "ui/rendering/LayerTextures.h"

#include "core/Error.h"
#include "gpu/interop/InteropBuffer.h"
#include "operations/display/Blending.h"

#include <vtk_glad.h>

#include <vtkOpenGLRenderWindow.h>
#include <vtkOpenGLState.h>
#include <vtkTextureObject.h>

#include <QSize>

#include <bit>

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

QSize sizeOf(vtkTextureObject& texture) {
    return {static_cast<int>(texture.GetWidth()), static_cast<int>(texture.GetHeight())};
}

/// While a pixel buffer is bound, `data` is an offset in it.
void upload(vtkTextureObject& texture, GLenum format, GLenum type, const void* data) {
    texture.Activate();
    texture.GetContext()->GetState()->vtkglPixelStorei(GL_UNPACK_ALIGNMENT, 4);
    const QSize size = sizeOf(texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.width(), size.height(), format, type, data);
    texture.Deactivate();
}

} // namespace

/// An OpenGL pixel buffer with its registration.
class PixelBuffer {
public:
    explicit PixelBuffer(std::size_t byteCount) : m_byteCount(byteCount) {
        glGenBuffers(1, &m_handle);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, m_handle);
        glBufferData(GL_PIXEL_UNPACK_BUFFER, static_cast<GLsizeiptr>(byteCount), nullptr, GL_STREAM_COPY);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
        m_interop = tryRegisterBuffer(m_handle);
    }

    ~PixelBuffer() {
        m_interop.reset();
        glDeleteBuffers(1, &m_handle);
    }

    Q_DISABLE_COPY_MOVE(PixelBuffer)

    [[nodiscard]] std::size_t byteCount() const { return m_byteCount; }

    [[nodiscard]] bool copy(std::span<const DisplayBuffer> devicePixels, std::span<vtkTextureObject* const> textures) {
        if (!m_interop) {
            return false;
        }
        const auto uploadAll = [&] {
            glBindBuffer(GL_PIXEL_UNPACK_BUFFER, m_handle);
            for (std::size_t index = 0, offset = 0; index < textures.size(); ++index) {
                upload(*textures[index], GL_RED, GL_FLOAT, std::bit_cast<const void*>(offset));
                offset += InteropBuffer::bytesFor(devicePixels[index]);
            }
            glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
        };
        try {
            m_interop->fill(devicePixels, uploadAll);
        } catch (const DeviceError&) {
            return false; // If the device itself has failed, the next projection says so.
        }
        return true;
    }

private:
    std::size_t m_byteCount;
    GLuint m_handle = 0;
    std::unique_ptr<InteropBuffer> m_interop;
};

bool ValueTextures::load(vtkOpenGLRenderWindow& window, std::span<const DisplayBuffer> images) {
    m_slots.resize(images.size());
    std::vector<DisplayBuffer> devicePixels;
    std::vector<vtkTextureObject*> theirTextures;
    std::size_t byteCount = 0;
    for (auto slot = m_slots.begin(); const DisplayBuffer& pixels : images) {
        auto& [texture, loaded] = *slot++;
        if (std::exchange(loaded, pixels.data) == pixels.data || !pixels.data) {
            continue;
        }
        if (const QSize size(pixels.width, pixels.height); !texture || sizeOf(*texture) != size) {
            texture = makeTexture(window, size, 1, VTK_FLOAT);
        }
        if (pixels.memory == MemorySpace::Host) {
            upload(*texture, GL_RED, GL_FLOAT, pixels.data.get());
        } else {
            devicePixels.push_back(pixels);
            theirTextures.push_back(texture.get());
            byteCount += InteropBuffer::bytesFor(pixels);
        }
    }
    if (devicePixels.empty()) {
        return true;
    }
    if (!m_pixelBuffer || m_pixelBuffer->byteCount() < byteCount) {
        m_pixelBuffer.reset();
        m_pixelBuffer = std::make_shared<PixelBuffer>(byteCount + byteCount / 2);
    }
    if (!m_pixelBuffer->copy(devicePixels, theirTextures)) {
        *this = {};
        return false;
    }
    return true;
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
