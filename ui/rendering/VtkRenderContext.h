#pragma once

#include "ui/rendering/ImageDrawState.h"
#include "ui/rendering/VolumeRenderParameters.h"

#include <QImage>

namespace raysum {

/// A VTK render window behind an interface that is free of VTK. It never changes the current OpenGL context: the one
/// that it was made in must be current for every call, and for its end.
class VtkRenderContext {
public:
    /// `interopFailed` is called when pixels on the device cannot be brought into a texture.
    explicit VtkRenderContext(std::function<void()> interopFailed);
    ~VtkRenderContext();
    Q_DISABLE_COPY_MOVE(VtkRenderContext)

    /// Does nothing if that is what was last drawn.
    void draw(const ImageDrawState& drawState, QSize size);

    /// Draws a tile of the volume rendering of one of the layers, on a transparent background.
    void draw(std::span<const VolumeRenderParameters> layers, std::size_t index, const QRect& tile);

    /// Copies what was last drawn into the bound framebuffer, on the graphics card.
    void blit();

    /// What was last drawn, with premultiplied alpha.
    [[nodiscard]] QImage read();

private:
    struct Vtk;

    ImageDrawState m_drawState;
    VolumeProps m_volumes;
    std::unique_ptr<Vtk> m_vtk;
};

/// Call it before destroying a VtkRenderContext whose OpenGL context is lost, or that would delete the objects of
/// another context.
void leaveCurrentContext();

} // namespace raysum
