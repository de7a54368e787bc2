#pragma once

#include "operations/display/Composite.h"

#include <QColor>
#include <QTransform>

namespace raysum {

/// What OpenGL draws for a view: one image on a plain background. Positions are fractions of the view,
/// from its top left, so the same state can be drawn at any size.
struct ImageDrawState {
    QColor background;
    DisplayBuffer pixels; ///< Without data, only the background is drawn.
    QTransform textureToView;
    QRectF clip{0, 0, 1, 1};
    ResolvedColorMapping colorMapping;
    bool nearest = false;

    [[nodiscard]] QRect clipPixels(QSize size) const {
        const QRectF pixels = QTransform::fromScale(size.width(), size.height()).mapRect(clip);
        return {pixels.topLeft().toPoint(), pixels.bottomRight().toPoint() - QPoint(1, 1)};
    }

    bool operator==(const ImageDrawState& other) const {
        return background == other.background && pixels.data == other.pixels.data &&
               textureToView == other.textureToView && clip == other.clip && colorMapping == other.colorMapping &&
               nearest == other.nearest;
    }
};

} // namespace raysum
