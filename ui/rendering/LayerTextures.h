#pragma once

#include "operations/display/LookupTable.h"
#include "operations/display/ShownLayer.h"

#include <span>

// NOLINTBEGIN(cppcoreguidelines-virtual-class-destructor): VTK counts references
class vtkOpenGLRenderWindow;
class vtkTextureObject;
// NOLINTEND(cppcoreguidelines-virtual-class-destructor)

// The textures that the shaders read. Each is filled only when what it shows has changed, and its OpenGL context must
// be current for every call, and when it goes.
namespace raysum {

class PixelBuffer;

using TexturePtr = std::shared_ptr<vtkTextureObject>;

/// Results as R32F textures. Pixels on the device get there through one pixel buffer that is registered with CUDA.
/// Registering and mapping each cost more than the copy, and a free view changes its size as it turns.
class ValueTextures {
public:
    /// A texture for each image that has pixels. False when pixels on the device cannot be brought into theirs.
    [[nodiscard]] bool load(vtkOpenGLRenderWindow& window, std::span<const DisplayBuffer> images);
    [[nodiscard]] vtkTextureObject* operator[](std::size_t index) const { return m_slots[index].texture.get(); }

private:
    struct Slot {
        TexturePtr texture;
        std::shared_ptr<const float> loaded;
    };

    std::vector<Slot> m_slots;
    std::shared_ptr<PixelBuffer> m_pixelBuffer;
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
