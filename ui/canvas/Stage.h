#pragma once

#include "ui/picture/Colouring.h"

#include <QColor>
#include <QTransform>

namespace raysum {

/// What OpenGL draws for a view: one picture on a plain background. Positions are fractions of the view,
/// from its top left, so the same stage can be drawn at any size.
struct Stage {
    QColor background;
    Pixels pixels; ///< Without data, only the background is drawn.
    QTransform textureToView;
    QRectF clip{0, 0, 1, 1};
    Colouring colouring;
    bool nearest = false;

    [[nodiscard]] QRect clipPixels(QSize size) const {
        const QRectF pixels = QTransform::fromScale(size.width(), size.height()).mapRect(clip);
        return {pixels.topLeft().toPoint(), pixels.bottomRight().toPoint() - QPoint(1, 1)};
    }

    bool operator==(const Stage& other) const {
        return background == other.background && pixels.data == other.pixels.data &&
               textureToView == other.textureToView && clip == other.clip && colouring == other.colouring &&
               nearest == other.nearest;
    }
};

} // namespace raysum
