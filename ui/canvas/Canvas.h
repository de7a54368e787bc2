#pragma once

#include "ui/canvas/Stage.h"
#include "ui/canvas/VolumeShot.h"

#include <QWidget>

namespace raysum {

/// Chooses the OpenGL that canvases need. Call it before QApplication exists.
void prepareOpenGl();

/// Throws Error, naming the cause, where canvases cannot work. Call it after QApplication exists.
void requireOpenGl();

/// A VTK render window behind an interface that is free of VTK.
class Canvas : public QWidget {
    Q_OBJECT

public:
    explicit Canvas(QWidget* parent);
    ~Canvas() override;

    /// Draws the stage, unless it is what the canvas already shows.
    void present(const Stage& stage);

    /// Draws off screen, at any size. Throws Error for one that the graphics card cannot do.
    [[nodiscard]] QImage capture(const Stage& stage, QSize size);

    /// The same for a volume, on a transparent background.
    [[nodiscard]] QImage capture(const VolumeShot& shot);

signals:
    void interopFailed();
    void frameSwapped();

private:
    struct Vtk;

    void draw();

    Stage m_stage;
    VolumeShot m_shot;
    std::unique_ptr<Vtk> m_vtk;
};

} // namespace raysum
