#pragma once

#include "ui/figures/Figure.h"

#include <QLabel>
#include <QTimer>

namespace raysum {

/// A small copy of a figure, above its size or what is wrong with it.
class FigurePreview : public QWidget {
public:
    /// Draws the figure into at most that many pixels.
    using Draw = std::function<Figure(QSize, const Progress&)>;

    explicit FigurePreview(Draw draw);

    /// Cancels the drawing that is under way, and starts another once the controls rest.
    void redraw();

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void drawNow();
    void showFigure(const Figure& figure);

    Draw m_draw;
    QLabel* m_picture;
    QLabel* m_note;
    QTimer m_timer;
    bool m_isDrawing = false;
    bool m_isOutdated = false;
};

} // namespace raysum
