#pragma once

#include "operations/display/LookupTable.h"
#include "operations/display/ShownLayer.h"

#include <QSize>

// NOLINTBEGIN(cppcoreguidelines-virtual-class-destructor): VTK counts references
class vtkOpenGLRenderWindow;
class vtkTextureObject;
// NOLINTEND(cppcoreguidelines-virtual-class-destructor)

// The textures that the shaders read. Each is filled only when what it shows has changed, and its OpenGL context must
// be current for every call, and when it goes.
namespace raysum {

class InteropTexture;

using TexturePtr = std::shared_ptr<vtkTextureObject>;

/// A result as an R32F texture. Pixels on the device get there through interop.
class ValueTexture {
public:
    /// False when pixels on the device cannot be brought into it.
    [[nodiscard]] bool load(vtkOpenGLRenderWindow& window, const DisplayBuffer& pixels);
    [[nodiscard]] vtkTextureObject& texture() const { return *m_texture; }

private:
    [[nodiscard]] bool fillOnDevice(const DisplayBuffer& pixels);

    TexturePtr m_texture;
    QSize m_size;
    std::shared_ptr<const float> m_loaded;
    std::shared_ptr<InteropTexture> m_interop; // Last, so that it goes before its texture.
};

TexturePtr makeTableTexture(vtkOpenGLRenderWindow& window, const LookupTable& table);

/// The lookup table of a colour mapping.
class ColorTexture {
public:
    void load(vtkOpenGLRenderWindow& window, const ColorMapping& colors);
    [[nodiscard]] vtkTextureObject& texture() const { return *m_texture; }
    /// The table's fadeInFraction().
    [[nodiscard]] double fadeIn() const { return m_fadeIn; }

private:
    TexturePtr m_texture;
    ColorMapping m_colors;
    double m_fadeIn = 1;
};

/// The labels of a segmentation with their colours, as labels.frag searches them.
class SegmentTexture {
public:
    void load(vtkOpenGLRenderWindow& window, const std::vector<Segment>& segments);
    [[nodiscard]] vtkTextureObject& texture() const { return *m_texture; }

private:
    TexturePtr m_texture;
    std::vector<float> m_texels;
};

} // namespace raysum
