#pragma once

#include "ui/canvas/Stage.h"
#include "ui/canvas/VolumeShot.h"

#include <QImage>

namespace raysum {

/// A VTK render window behind an interface that is free of VTK. It never changes the current OpenGL context: the one
/// that it was made in must be current for every call, and for its end.
class Studio {
public:
    /// `interopFailed` is called when pixels on the device cannot be brought into a texture.
    explicit Studio(std::function<void()> interopFailed);
    ~Studio();
    Q_DISABLE_COPY_MOVE(Studio)

    /// Does nothing if that is what was last drawn.
    void draw(const Stage& stage, QSize size);

    /// Draws a part of the shot, on a transparent background.
    void draw(const VolumeShot& shot, const QRect& tile);

    /// Copies what was last drawn into the bound framebuffer, on the graphics card.
    void blit();

    /// What was last drawn, with premultiplied alpha.
    [[nodiscard]] QImage read();

private:
    struct Vtk;

    Stage m_stage;
    VolumeShot m_shot;
    std::unique_ptr<Vtk> m_vtk;
};

/// Call it before the end of a studio whose context is lost, or that would delete the objects of another context.
void leaveCurrentContext();

} // namespace raysum
